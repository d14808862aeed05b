// Users keep what a release wrote, and every later one has to open it whole. Each folder in `stored/` was written by the
// first release of its format, and is never edited or written again: a new format gets a new folder.
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { describe, expect, it } from "vitest";
import { checkChangesets } from "#authoring";
import { computeStats } from "#inspect";
import { FileStore } from "#mirror";
import { toMirrorLine, toOtlpLine } from "#records";
import { loadRegistry } from "#registry";
import { migrateFiles } from "#shims/migrate";
import { validateFiles } from "#validate";
import { mirrorTo } from "../packages/mirror/test/support.js";
import { read } from "../packages/records/test/support.js";
import { root, scratch } from "./support/paths.js";

const stored = (path) => join(root, "test/stored/format-1", path);
const errorsIn = ({ findings }) => findings.filter(({ level }) => level === "error").map(({ code }) => code);

function copyOf(path) {
  const copy = join(scratch(), path);
  cpSync(stored(path), copy, { recursive: true });
  return copy;
}

describe("a mirror, with a rotated file that was compressed", () => {
  const text = () =>
    String(gunzipSync(readFileSync(stored("store/telemetry/spans.000001.jsonl.gz")))) +
    readFileSync(stored("store/telemetry/spans.jsonl"), "utf8");

  it("gives back every byte of every record", async () => {
    const { records, problems, skipped } = await read(stored("store"), { exact: true });
    expect([records.length, problems, skipped]).toEqual([21, [], []]);
    expect(records.map((record) => `${toMirrorLine(record)}\n`).join("")).toBe(text());
  });

  it("has no error in any of its four versions, and keeps its totals", async () => {
    expect(errorsIn(await validateFiles([stored("store")], { complete: true }))).toEqual([]);
    expect(await computeStats([stored("store")])).toMatchObject({ spans: 21, tokens: { input: 480, output: 80 } });
  });

  it("takes more records, and rotates", async () => {
    const store = copyOf("store");
    mirrorTo(new FileStore(store, { maxFileBytes: 1 })).emit("new");
    const { records } = await read(store, { exact: true });
    expect(records.pop().name).toBe("new");
    expect(records.map((record) => `${toMirrorLine(record)}\n`).join("")).toBe(text());
  });
});

describe("a recording", () => {
  const recording = stored("recording.jsonl");

  it("gives back every span, with every attribute", async () => {
    const spansIn = (line) =>
      JSON.parse(line)
        .resourceSpans.flatMap(({ scopeSpans }) => scopeSpans.flatMap(({ spans }) => spans))
        .map(({ spanId, name, endTimeUnixNano, attributes, events = [], links = [] }) => {
          return { spanId, name, endTimeUnixNano, attributes, events: events.length, links: links.length };
        });
    const { records, problems } = await read(recording, { exact: true });
    expect([records.length, problems]).toEqual([13, []]);
    expect(spansIn(toOtlpLine(records))).toEqual(spansIn(readFileSync(recording, "utf8")));
  });

  it("passes with its baseline, which accepts its faults and misses its spans in another run", async () => {
    const baseline = stored("baseline.json");
    expect(errorsIn(await validateFiles([recording])).sort()).toEqual(["missing-attribute", "wrong-type"]);
    expect(await validateFiles([recording], { baseline })).toMatchObject({ passed: true });
    expect(errorsIn(await validateFiles([stored("acme-1.0.0.jsonl")], { baseline }))).toContain("lost-span-type");
  });
});

describe("a registry with two releases", () => {
  it("loads, and is as its lock says", async () => {
    const outcome = await checkChangesets(copyOf("acme"));
    expect(outcome).toMatchObject({ passed: true, comparison: { changes: [] } });
  });

  it("is still guarded by its lock", async () => {
    const versions = join(copyOf("acme"), "versions.yaml");
    writeFileSync(versions, readFileSync(versions, "utf8").replace("acme.order.id", "acme.order.key"));
    await expect(loadRegistry(join(versions, ".."))).rejects.toThrow("edited-history");
  });

  it("checks the spans of its first release, and carries them to the second", async () => {
    const conventions = await loadRegistry(stored("acme"));
    const [old, output] = [stored("acme-1.0.0.jsonl"), join(scratch(), "new.jsonl")];
    expect(errorsIn(await validateFiles([old], { conventions }))).toEqual([]);
    await migrateFiles([old], { conventions, to: "acme@2.0.0", output });
    const refund = (await read(output)).records.find(({ name }) => name === "refund A17");
    expect(refund.attributes).toMatchObject({ "acme.order.number": "A17", "acme.refund.outcome": "approved" });
  });
});
