import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { microsOf, toOtlpLine } from "#records";
import { recording } from "../../../test/support/paths.js";
import { mirror, read, readContent } from "./support.js";

const arrayKeys = ["gen_ai.response.finish_reasons", "ag2.network.audience"];
const byId = (a, b) => a.span_id.localeCompare(b.span_id);
const recordsOf = async (file) => (await read(recording(file), { exact: true, arrayKeys })).records.sort(byId);

/** What every format holds. */
const essentials = ({ attributes, events, links, start, end, ...record }, near = (micros) => micros) => ({
  ids: [record.trace_id, record.span_id, record.parent_span_id],
  rest: [record.name, record.kind, record.status, record.status_message, record.resource],
  times: [start, end].map((time) => near(microsOf(time))),
  attributes,
  events: events.map((event) => [event.name, event.attributes]).sort(),
  links: links.map((link) => [link.trace_id, link.span_id]),
});
const near = (micros) => expect.closeTo(micros, -0.7);

describe("real files", () => {
  test("every mirror of Python AG2 is written back byte for byte, and counts once beside its OTLP export", async () => {
    const names = readdirSync(recording("ag2")).filter((name) => name.endsWith(".mirror.jsonl"));
    expect(names.length).toBeGreaterThan(10);
    for (const path of names.map((name) => recording("ag2", name))) {
      const otlp = path.replace(".mirror.", ".otlp.");
      const { records } = await read(path, { exact: true });
      const throughOtlp = (await readContent(toOtlpLine(records), { exact: true })).records;
      for (const copy of [records, throughOtlp]) expect(mirror(...copy)).toBe(readFileSync(path, "utf8"));
      expect((await read([path, otlp])).records).toEqual((await read(otlp)).records);
    }
  });

  test.each([
    ["ag2/consulting-console.console.txt", "ag2/consulting-console.otlp.jsonl"],
    ["ag2/consulting-base64.otlp-base64.json", "ag2/consulting-base64.otlp.jsonl"],
    ["backends/ag2-workflow.jaeger.json", "ag2/workflow.otlp.jsonl"],
    ["backends/ag2-workflow.jaeger-v3.json", "ag2/workflow.otlp.jsonl"],
    ["backends/sdk-probe.jaeger-v3.json", "backends/sdk-probe.collector.jsonl"],
    ["backends/vercel-ai-7.jaeger.json", "js-frameworks/vercel-ai-7.otlp.jsonl"],
    ["backends/vercel-ai-7.jaeger-v3.json", "js-frameworks/vercel-ai-7.otlp.jsonl"],
  ])("%s holds the spans of %s", async (file, source) => {
    const expected = (await recordsOf(source)).map((record) => essentials(record, near));
    expect((await recordsOf(file)).map((record) => essentials(record))).toEqual(expected);
    expect((await read([file, source].map((name) => recording(name)))).records).toHaveLength(expected.length);
  });

  test.each(["pb", "jsonl.zst", "pb.zst", "json-zstd.bin", "pb-zstd.bin"])(
    "the Collector's %s file gives the records of its JSON",
    async (ending) => {
      expect(await recordsOf(`backends/vercel-ai-7.collector.${ending}`)).toEqual(
        await recordsOf("backends/vercel-ai-7.collector.jsonl"),
      );
    },
  );
});
