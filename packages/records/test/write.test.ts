import { chmodSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { context, SpanKind, SpanStatusCode, trace } from "@opentelemetry/api";
import { JsonTraceSerializer, ProtobufTraceSerializer } from "@opentelemetry/otlp-transformer";
import { BasicTracerProvider, InMemorySpanExporter, SimpleSpanProcessor } from "@opentelemetry/sdk-trace-base";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { fromSdkSpan, RecordWriter, toOtlpLine, toPythonJson, WholeDouble, writeWhole } from "#records";
import { widestMode } from "../src/permissions.js";
import { folderOf, mirror, readContent, records, request, SEEDED, span } from "./support.js";

async function rewrite(content, format) {
  const writer = new RecordWriter(format);
  for (const { record, format: from, line } of (await readContent(content, { exact: true })).located) {
    writer.add(record, { format: from, batch: line });
  }
  return Buffer.from(writer.take()).toString();
}

describe.each([
  ["mirror", (written) => mirror(...written)],
  ["otlp", (written) => `${toOtlpLine(written)}\n`],
])("%s", (format, write) => {
  test("gives back exactly what was written, and the same bytes when rewritten", async () => {
    const trip = async (written) => {
      const text = write(written);
      const read = await readContent(text, { exact: true });
      // Not `toStrictEqual`, which takes an attribute named `constructor` for the object's class.
      expect(read.records).toEqual(written);
      expect(read.located.flatMap(({ oddities }) => oddities)).toEqual([]);
      expect(await rewrite(text, format)).toBe(text);
    };
    await fc.assert(fc.asyncProperty(fc.array(records, { minLength: 1, maxLength: 4 }), trip), SEEDED);
  });
});

test("numbers and text are spelt as Python spells them", () => {
  const numbers = [new WholeDouble(1), 1e-7, 1e16, 1.5e300, 0.0001, 2n ** 64n, NaN, -Infinity, new WholeDouble(-0), 7];
  expect(toPythonJson(numbers)).toBe(
    "[1.0, 1e-07, 1e+16, 1.5e+300, 0.0001, 18446744073709551616, NaN, -Infinity, -0.0, 7]",
  );
  expect(toPythonJson({ "🙂": "/\x7f", "\uff21": null, 10: true, 9: {}, gone: undefined })).toBe(
    '{"10": true, "9": {}, "\\uff21": null, "\\ud83d\\ude42": "/\\u007f"}',
  );
});

test("bare 64-bit numbers, whole doubles, bytes and unknown fields survive in OTLP", async () => {
  const attributes = [
    { key: "big", value: { intValue: "BIG" } },
    { key: "double", value: { doubleValue: 2 } },
    { key: "bytes", value: { bytesValue: "AAH/" } },
  ];
  const text = JSON.stringify(request({ startTimeUnixNano: "TIME", attributes, later: { a: 1 } }))
    .replace('"TIME"', "1767225600123456789")
    .replace('"BIG"', "-9007199254740993");
  expect(JSON.parse(await rewrite(text, "otlp")).resourceSpans[0].scopeSpans[0].spans[0]).toMatchObject({
    startTimeUnixNano: "1767225600123456789",
    attributes: [{ value: { intValue: "-9007199254740993" } }, attributes[1], attributes[2]],
    later: { a: 1 },
  });
});

test("unknown fields survive on every part of an OTLP request, and groups that differ in them stay apart", async () => {
  const group = (later) => {
    const events = [{ timeUnixNano: "1", name: "retry", later }];
    const links = [{ traceId: "cd".repeat(16), spanId: "ef".repeat(8), later }];
    const [{ spans }] = request({ events, links, status: { later }, later }).resourceSpans[0].scopeSpans;
    const scopeSpans = [1, 2].map((n) => ({ scope: { name: "a", later }, spans, later: [later, n] }));
    return { resource: { later }, scopeSpans, later };
  };
  const written = { resourceSpans: [group({ a: [null] }), group(false)] };
  expect(JSON.parse(await rewrite(JSON.stringify(written), "otlp"))).toEqual(written);
});

test("an integer that is written with an exponent stays an integer", async () => {
  const text = JSON.stringify(request({ attributes: [{ key: "k", value: { intValue: 7 } }] })).replace(":7", ":1e18");
  expect(await rewrite(text, "otlp")).toContain('{"intValue":"1000000000000000000"}');
});

test("OTLP lines hold at most 512 spans, and keep the lines that they were read from", async () => {
  const many = await rewrite(mirror(...Array.from({ length: 600 }, (_, n) => span(n + 1))), "otlp");
  const sizes = (text) => text.match(/.+/g).map((line) => line.match(/spanId/g).length);
  expect(sizes(many)).toEqual([512, 88]);
  expect(sizes(await rewrite(`${toOtlpLine([span(1)])}\n${toOtlpLine([span(2), span(3)])}`, "otlp"))).toEqual([1, 2]);
});

test("an SDK span gives the record that its own OTLP export gives", async () => {
  const exporter = new InMemorySpanExporter();
  const spanLimits = { attributeCountLimit: 2 };
  const provider = new BasicTracerProvider({ spanProcessors: [new SimpleSpanProcessor(exporter)], spanLimits });
  const remote = { traceId: "cd".repeat(16), spanId: "ef".repeat(8), traceFlags: 1, isRemote: true };
  const options = { kind: SpanKind.CLIENT, links: [{ context: remote }], attributes: { a: [1.5], b: "é", c: 1 } };
  provider
    .getTracer("library", "1.0.0", { schemaUrl: "https://example.com/1" })
    .startSpan("call", options, trace.setSpanContext(context.active(), remote))
    .addEvent("retry", { attempt: 2 })
    .setStatus({ code: SpanStatusCode.ERROR, message: "no" })
    .end();
  const spans = exporter.getFinishedSpans();
  const message = ProtobufTraceSerializer.serializeRequest(spans);
  const length = Buffer.alloc(4);
  length.writeUInt32BE(message.length);

  const expected = spans.map(fromSdkSpan);
  expect(expected).toMatchObject([{ kind: "CLIENT", flags: 0x301, dropped_attributes_count: 1 }]);
  expect((await readContent(JsonTraceSerializer.serializeRequest(spans))).records).toEqual(expected);
  expect((await readContent(Buffer.concat([length, message]))).records).toEqual(expected);
});

describe("writeWhole", () => {
  test("leaves the old file, and nothing else, when the work fails", async () => {
    const folder = folderOf({ out: "old" });
    const failing = writeWhole(join(folder, "out"), async (output) => {
      await output.write("new");
      throw new Error("stop");
    });
    await expect(failing).rejects.toThrow("stop");
    expect([readdirSync(folder), readFileSync(join(folder, "out"), "utf8")]).toEqual([["out"], "old"]);
  });

  test("replaces what a link points at, and keeps its mode", async () => {
    const folder = folderOf({ real: "old" });
    chmodSync(join(folder, "real"), 0o600);
    symlinkSync("real", join(folder, "link"));
    await writeWhole(join(folder, "link"), async (output) => {
      await output.write("new");
    });
    expect(lstatSync(join(folder, "link")).isSymbolicLink()).toBe(true);
    expect([readFileSync(join(folder, "real"), "utf8"), statSync(join(folder, "real")).mode & 0o777]).toEqual([
      "new",
      0o600,
    ]);
  });

  test.each([
    ["a private input", [0o600], undefined, 0o600],
    ["the narrowest of several inputs", [0o644, 0o640], undefined, 0o640],
    ["a private input, over an open file", [0o600], 0o666, 0o600],
    ["the old file, when the input is open", [0o666], 0o600, 0o600],
  ])("gives no more permissions than %s", async (_, modes, oldMode, expected) => {
    const folder = folderOf({ 0: "a", 1: "b", ...(oldMode && { out: "old" }) });
    const madeFrom = modes.map((_, at) => join(folder, String(at)));
    for (const [at, mode] of modes.entries()) chmodSync(madeFrom[at], mode);
    if (oldMode) chmodSync(join(folder, "out"), oldMode);
    await writeWhole(join(folder, "out"), (output) => output.write("new"), { madeFrom });
    expect(statSync(join(folder, "out")).mode & 0o777).toBe(expected & (oldMode ? 0o777 : ~process.umask()));
  });

  test("gives a group nothing of what an input gives to another group", () => {
    expect(widestMode([{ mode: 0o640, gid: 4 }], 100)).toBe(0o600);
    expect(widestMode([{ mode: 0o664, gid: 4 }], 100)).toBe(0o644);
  });

  test("compresses a .gz file, and refuses a folder", async () => {
    const folder = folderOf({});
    await writeWhole(join(folder, "new/out.gz"), (output) => output.write("a").then(() => output.write("b")));
    expect(gunzipSync(readFileSync(join(folder, "new/out.gz"))).toString()).toBe("ab");
    await expect(writeWhole(folder, async () => {})).rejects.toThrow("is a folder");
  });
});

test("a writer gives a long request as one line, again and again", () => {
  const written = fc.sample(records, { ...SEEDED, numRuns: 20 }).flat();
  const writer = new RecordWriter("otlp");
  for (const part of [written.slice(0, 1), written, written]) {
    for (const record of part) writer.add(record);
    expect(Buffer.from(writer.take()).toString()).toBe(`${toOtlpLine(part)}\n`);
  }
});
