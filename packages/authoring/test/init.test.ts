import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { globSync } from "tinyglobby";
import { describe, expect, it } from "vitest";
import { loadRegistry } from "#registry";
import { validateFiles } from "#validate";
import { recording, scratch } from "../../../test/support/paths.js";
import { writeFiles } from "../../../test/support/registry.js";
import { initRegistry } from "../src/index.js";

const time = "2026-01-01T00:00:00Z";

function mirror(spans) {
  const lines = spans.map(([name, attributes, more], index) => {
    const id = (index + 1).toString(16);
    const ids = { trace_id: id.padStart(32, "0"), span_id: id.padStart(16, "0"), parent_span_id: null };
    return JSON.stringify({
      ...ids,
      name,
      attributes,
      start: time,
      end: time,
      kind: "INTERNAL",
      status: "UNSET",
      status_message: null,
      events: [],
      links: [],
      ...more,
    });
  });
  return join(writeFiles({ "spans.jsonl": `${lines.join("\n")}\n` }), "spans.jsonl");
}

async function draft(input) {
  const folder = join(scratch(), "acme");
  const { notes } = await initRegistry(folder, { from: [input] });
  const conventions = await loadRegistry(folder);
  const own = (entries) => entries.filter(({ registry }) => registry === "acme");
  const report = await validateFiles([input], { conventions });
  return {
    folder,
    notes,
    report,
    conventions,
    spans: own(conventions.model.spans),
    attributes: own(conventions.model.attributes),
  };
}

it("starts a registry that loads, and overwrites nothing", async () => {
  const folder = writeFiles({ "package.json": "mine" }, join(scratch(), "Acme Corp"));
  expect((await initRegistry(folder)).kept).toEqual([expect.stringContaining("package.json")]);
  expect((await loadRegistry(folder)).registries.at(-1)).toMatchObject({ name: "acme-corp", prefixes: ["acme_corp."] });
  expect(readFileSync(join(folder, "package.json"), "utf8")).toBe("mine");
  await expect(initRegistry(folder)).rejects.toThrow("exists already");
});

it.each([
  [{ name: "app" }, true],
  [{ name: "root", workspaces: ["*"] }, false],
])("has changesets of its own unless those above it serve workspaces: %j", async (root, own) => {
  const parent = writeFiles({ "package.json": JSON.stringify(root), ".changeset/config.json": "{}" });
  await initRegistry(join(parent, "acme"));
  expect(existsSync(join(parent, "acme/.changeset/config.json"))).toBe(own);
});

it("gives changesets the repository's branch", async () => {
  const folder = scratch();
  execFileSync("git", ["init", "--initial-branch=trunk", folder]);
  await initRegistry(folder);
  expect(JSON.parse(readFileSync(join(folder, ".changeset/config.json"), "utf8")).baseBranch).toBe("trunk");
});

it("drafts one type, and no id, from names with ids that are in no attribute", async () => {
  const lookups = Array.from({ length: 3000 }, (_, n) => [`lookup u${n}x`, { "shop.region": "eu" }]);
  const { folder, spans, report } = await draft(mirror([...lookups, ["put s3", {}], ["put v2", {}]]));
  expect(spans).toMatchObject([
    { id: "shop.lookup", match: { present: ["shop.region"] } },
    { names: ["put s3"] },
    { names: ["put v2"] },
  ]);
  expect(readFileSync(join(folder, "spans.yaml"), "utf8")).not.toMatch(/u\dx/);
  expect(report.findings).toEqual([]);
});

it("does not name spans after a value that is in a name by coincidence", async () => {
  const { report } = await draft(mirror([1, 2, 3].map((n) => [`pay ${n}`, { "shop.attempt": 1, "shop.order": n }])));
  expect(report.findings).toEqual([]);
});

it("writes nothing when its input cannot be read", async () => {
  const folder = join(scratch(), "acme");
  await expect(initRegistry(folder, { from: [join(writeFiles({ "a.jsonl": "" }), "a.jsonl")] })).rejects.toThrow();
  expect(existsSync(folder)).toBe(false);
});

it("drafts types, names and levels, and copies no value", async () => {
  const chat = {
    "gen_ai.operation.name": "chat",
    "gen_ai.provider.name": "openai",
    "gen_ai.request.model": "m",
    "shop.tenant": "north",
  };
  const { folder, spans, attributes, conventions, report, notes } = await draft(
    mirror([
      ["refund A17", { "shop.order": "A17", "shop.cents": 5, "shop.tags": [], "shop.note": "secret" }],
      [
        "refund B42",
        { "shop.order": "B42", "shop.cents": 1.5, "shop.tags": ["x"], "shop.rush": true },
        { events: [{ name: "approved", at: time, attributes: { "shop.by": "ann" } }] },
      ],
      ["job 123", { "shop.queue": "q" }, { kind: "CONSUMER" }],
      ["job 124", { "shop.queue": "q" }, { kind: "CONSUMER" }],
      ["chat m", chat, { kind: "CLIENT" }],
      ["GET", { "http.request.method": "GET" }],
    ]),
  );
  expect(spans).toMatchObject([
    { id: "shop.job", kinds: ["consumer"], match: { present: ["shop.queue"] } },
    { id: "shop.refund", names: ["refund {shop.order}"], events: ["approved"] },
  ]);
  expect(spans[1].attributes.map(({ level }) => level)).toEqual([
    "required",
    "opt_in",
    "required",
    "recommended",
    "required",
  ]);
  expect(attributes.map(({ type }) => type)).toEqual([
    "string",
    "double",
    "string",
    "string",
    "string",
    "boolean",
    "string[]",
    "string",
  ]);
  expect(conventions.model.spans.find(({ id }) => id === "gen_ai.client.inference").attributes).toContainEqual({
    key: "shop.tenant",
    level: "required",
  });
  expect(readFileSync(join(folder, "spans.yaml"), "utf8")).not.toMatch(/secret|A17|north/);
  expect(notes).toEqual(["Left alone: 1 span of other libraries."]);
  expect(report).toMatchObject({ findings: [], otherSpans: 1 });
});

it("drafts a registry under which any spans validate", async () => {
  const words = fc.constantFrom("go", "stop", "Go", "x", "7", "{id}", "a.b", "é", "*/", "-");
  const values = fc.oneof(words, fc.constantFrom(7, 0.5, true, [], ["x"], [1]));
  const attributes = fc.dictionary(fc.constantFrom("shop.a", "shop.b", "shop.a_b", "other", "constructor"), values);
  const names = fc.array(words, { minLength: 1, maxLength: 3 }).map((parts) => parts.join(" "));
  const spans = fc.array(fc.tuple(names, attributes, fc.record({ kind: fc.constantFrom("INTERNAL", "CLIENT") })), {
    minLength: 1,
    maxLength: 8,
  });
  const property = fc.asyncProperty(spans, async (input) => {
    expect((await draft(mirror(input))).report.findings.filter(({ level }) => level === "error")).toEqual([]);
  });
  await fc.assert(property, { seed: 1, numRuns: 20 });
});

describe("real spans", () => {
  it("have no more errors under their draft than without it", async () => {
    for (const input of globSync(["ag2/{tools,consulting,workflow}.*.jsonl", "js-frameworks/*.jsonl"], {
      cwd: recording(),
      absolute: true,
    })) {
      expect((await draft(input)).report.errors, input).toBeLessThanOrEqual((await validateFiles([input])).errors);
    }
  });
});
