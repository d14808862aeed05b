import { gzipSync } from "node:zlib";
import { JsonLogsSerializer, ProtobufLogsSerializer, ProtobufMetricsSerializer } from "@opentelemetry/otlp-transformer";
import { InMemoryLogRecordExporter, LoggerProvider, SimpleLogRecordProcessor } from "@opentelemetry/sdk-logs";
import { MeterProvider, MetricReader } from "@opentelemetry/sdk-metrics";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { MAX_DEPTH, scan, toOtlpLine } from "#records";
import { spanwright } from "../../../test/support/cli.js";
import { fileOf, hex, mirror, read, readContent, request, SEEDED, span } from "./support.js";

const TWO = [span(0xa1), span(0xb2, { parent_span_id: hex(0xa1, 16) })];
const json = JSON.stringify;
const odditiesOf = async (value) =>
  (await readContent(json(value))).located[0].oddities.map((o) => `${o.code} ${o.field}`);

describe("a file as people save it", () => {
  test.each([
    ["a byte order mark, CRLF and blank lines", `\uFEFF\r\n${mirror(...TWO).replaceAll("\n", "\r\n \r\n")}`],
    ["no last line end", mirror(...TWO).trim()],
    ["gzip, in two members", Buffer.concat(TWO.map((record) => gzipSync(mirror(record))))],
    ["an array on a line", json(TWO)],
    ["an indented array", json(TWO, null, 2)],
    ["an array with a record on each line", `[\n${TWO.map((record) => json(record)).join(",\n")}\n]\n`],
    ["indented records, as jq prints them", TWO.map((record) => json(record, null, "\t")).join("\n")],
    ["upper-case ids", mirror(...TWO).replace(/"[0-9a-f]{16,32}"/g, (id) => id.toUpperCase())],
    [
      "enums in other spellings",
      mirror(...TWO)
        .replaceAll('"INTERNAL"', '"SpanKind.internal"')
        .replace('"UNSET"', "0"),
    ],
    ["times with an offset", mirror(...TWO).replaceAll("T13:11:38Z", " 14:11:38+01:00")],
  ])("%s", async (_, content) => {
    expect(await readContent(content)).toMatchObject({ records: TWO, problems: [] });
  });

  test("Python's NaN and large integers are read, and text that looks like them is not touched", async () => {
    const line = mirror(span(1, { attributes: { a: [NaN, -Infinity], b: 2n ** 70n, c: '\\": NaN,' } }));
    expect((await readContent(line)).records[0].attributes).toEqual({
      a: [NaN, -Infinity],
      b: 2 ** 70,
      c: '\\": NaN,',
    });
  });

  test("each span of an indented document has its own line", async () => {
    const links = [{ traceId: "ab".repeat(16), spanId: hex(2, 16) }];
    const text = `\n${json(request({ links }, { spanId: hex(2, 16) }), null, 2)}\nbroken`;
    const { located, problems } = await readContent(text);
    const lines = text.split("\n");
    expect(located.map(({ line }) => lines[line - 1].trim())).toEqual([1, 2].map((n) => `"spanId": "${hex(n, 16)}",`));
    expect(problems).toEqual([{ code: "broken", line: lines.length, message: "the line is not JSON" }]);
  });
});

describe("broken lines", () => {
  test("a line cut anywhere costs that line alone, and is never quoted", async () => {
    const secret = mirror(span(9, { name: "SECRET", events: [{ at: "", name: "SECRET", attributes: {} }] }));
    for (let length = 1; length < secret.length - 1; length++) {
      const { records, problems } = await readContent(`${secret.slice(0, length)}\n${mirror(...TWO)}`);
      expect([records, problems.map(({ line }) => line)]).toEqual([TWO, [1]]);
      expect(problems[0].message).not.toContain("SECRET");
    }
  });

  test("each has its number and its cause", async () => {
    const latin1 = Buffer.from(`${json(span(3, { name: "café" }))}\n`, "latin1");
    const text = `{"a" 1}\n{"level": "info"}\n[7]\n{"resourceMetrics": []}\n{}\n${mirror(span())}`;
    expect((await readContent(Buffer.concat([Buffer.from(text), latin1]))).problems).toEqual([
      { code: "broken", line: 1, message: "the line is not valid JSON, at column 6" },
      { code: "not-a-span", line: 2, message: "this is JSON, but not a span in any known format" },
      { code: "not-a-span", line: 3, message: "this is a number, not a span" },
      { code: "broken", line: 7, message: "the text is not UTF-8; save the file as UTF-8" },
    ]);
  });

  test.each([
    ['{"a": 1,}', "column 9: a comma comes before"],
    ['{"a": [1,]}', "a comma comes before"],
    ["{}{}", "column 3: more follows the value"],
    ["{}\r{}", "carriage return"],
    ["// saved on Monday", "a comment"],
    ['{"a": "b', "cut short"],
    ["{\n  resource: {\n    attributes: {}\n  },\n  id: 'ab'\n}", "Node's console exporter"],
  ])("%j is explained", async (line, cause) => {
    expect((await readContent(mirror(span()) + line)).problems).toMatchObject([
      { message: expect.stringContaining(cause) },
    ]);
  });

  test("documents are found among a program's other output", async () => {
    const text = TWO.map((record) => `[info] sending:\n${json(record, null, 4)}\ndone\n`).join("");
    const { records, problems } = await readContent(text);
    expect([records, problems.map(({ line }) => text.split("\n")[line - 1])]).toEqual([
      TWO,
      ["[info] sending:", "done", "[info] sending:", "done"],
    ]);
  });

  test("a long run of other text is not held whole, and keeps its line numbers", async () => {
    const chunks = [];
    const task = { prepare: () => () => ({ record() {}, finish() {} }) };
    const file = fileOf(`${mirror(span())}${`${"word ".repeat(200)}\n`.repeat(3000)}`);
    await scan([file], { task, collect: (_, { problems }) => void chunks.push(problems.map(({ line }) => line)) });
    expect(chunks.length).toBeGreaterThan(2);
    expect(chunks.flat()).toEqual(Array.from({ length: 3000 }, (_, at) => at + 2));
  });

  test("a broken document is one problem, which names the line of the fault", async () => {
    const text = json(request({}), null, 2).replace('"name":', '"name"');
    const line = text.split("\n").findIndex((each) => each.includes('"name"')) + 1;
    await expect(readContent(text)).rejects.toThrow(`Line 1: the document is not valid JSON, at line ${line}.`);
  });

  test("whatever a field holds, the record is safe to use", async () => {
    const attributes = [{ key: "k", value: { arrayValue: { values: [{ intValue: 1 }] } } }];
    const context = { trace_id: "0x1", span_id: "0x2" };
    const tags = [{ key: "k", type: "int64", value: 1 }];
    const samples = [
      span(1, { events: [{ at: "", name: "", attributes: {} }], links: [{}], scope: { name: "" }, flags: 1 }),
      request({ attributes, events: [{ attributes }], links: [{}], status: { code: 1 }, kind: 1 }),
      { context, events: [{}], links: [{ context }], status: {}, resource: {} },
      {
        data: [
          { traceID: "", spans: [{ tags, logs: [{ fields: tags }], references: [{}], duration: 1 }], processes: {} },
        ],
      },
    ];
    const damage = async (sample, position, junk) => {
      const fields = json(sample).match(/":|\[/g).length;
      let seen = 0;
      const damaged = json(sample, (_, value) => (seen++ === 1 + (position % fields) ? junk : value));
      for (const record of (await readContent(`${mirror(span())}${damaged}`, { exact: true })).records) {
        const texts = [
          record.name,
          record.start,
          record.end,
          record.span_id,
          record.trace_id,
          record.kind,
          record.status,
        ];
        expect(
          texts.concat(
            record.events.map(({ at }) => at),
            record.links.map(({ span_id }) => span_id),
          ),
        ).toSatisfy((all) => all.every((text) => typeof text === "string"));
        expect(JSON.parse(toOtlpLine([record])).resourceSpans).toHaveLength(1);
      }
    };
    const property = fc.asyncProperty(fc.constantFrom(...samples), fc.nat(), fc.jsonValue({ maxDepth: 1 }), damage);
    await fc.assert(property, { ...SEEDED, numRuns: 600 });
  });
});

describe("the console exporter's output", () => {
  const printed = (number) => {
    const { name, start, end, trace_id, span_id } = span(number);
    const context = { trace_id: `0x${trace_id}`, span_id: `0x${span_id}` };
    return `${json({ name, context, parent_id: null, start_time: start, end_time: end }, null, 4)}\n`;
  };
  const idsIn = ({ records }) => records.map(({ span_id }) => span_id);

  test.each([
    "Starting\n",
    "test_agent.py .",
    "The answer is:\n",
    "{'city': 'Paris'}\n[1, 2]\n",
    '["unfinished",\n',
    `${json({ answer: [1] }, null, 4)}\n`,
    `${json({ level: "info", trace_id: "ab".repeat(16), span_id: hex(1, 16) })}\n`,
    `${json({ resource_metrics: [] }, null, 4)}\n`,
  ])("is read among the program's own, such as %j", async (own) => {
    for (const lineEnd of ["\n", "\r\n"]) {
      const found = await readContent([own, printed(1), own, printed(2), own].join("").replaceAll("\n", lineEnd));
      expect([idsIn(found), found.problems]).toEqual([[hex(1, 16), hex(2, 16)], []]);
    }
  });

  test("is read after megabytes of the program's own", async () => {
    const found = await readContent(`[INFO] ${"word ".repeat(200)}\n`.repeat(3000) + printed(1));
    expect([idsIn(found), found.problems]).toEqual([[hex(1, 16)], []]);
  });

  test("migrate says that it left the program's own out", async () => {
    const { status, stdout, stderr } = await spanwright([
      "migrate",
      fileOf(`hello\n${printed(1)}`),
      "--to=1.41",
      "-o-",
    ]);
    expect([status, JSON.parse(stdout).resourceSpans.length]).toEqual([0, 1]);
    expect(stderr).toContain("what the program printed");
  });

  test.each([
    ["cut short", printed(2).slice(0, 30)],
    ["without its start", printed(2).slice(30)],
    ["with a print inside", printed(2).replace('    "parent_id"', 'done\n    "parent_id"')],
  ])("a span %s is still a problem", async (_, damaged) => {
    const found = await readContent(`${printed(1)}${damaged}\n${printed(3)}`);
    expect(idsIn(found)).toEqual([hex(1, 16), hex(3, 16)]);
    expect(found.problems).toContainEqual(expect.objectContaining({ code: "broken" }));
  });
});

describe("oddities", () => {
  test("a mirror's missing and mistyped fields are named, and wrong text stays for a validator", async () => {
    const { links: _, ...damaged } = span(1, { attributes: [], kind: "SIDEWAYS", span_id: "12", start: "soon" });
    expect(await odditiesOf(damaged)).toEqual(["missing-field links", "malformed attributes"]);
    const { records } = await readContent(json(damaged));
    expect(records).toMatchObject([{ attributes: {}, links: [], kind: "SIDEWAYS", span_id: "12", start: "soon" }]);
  });

  test.each([
    [{ intValue: "abc" }, "malformed k"],
    [{ intValue: "9223372036854775808" }, "malformed k"],
    [{ stringValue: 5 }, "malformed k"],
    [{ stringValue: "a", intValue: 1 }, "malformed k"],
    [{ text: "a" }, "malformed k"],
    ["plain", "malformed k"],
    [{ doubleValue: 5 }, "whole-double k"],
  ])("the OTLP value %j", async (value, oddity) => {
    expect(await odditiesOf(request({ attributes: [{ key: "k", value }] }))).toEqual([oddity]);
  });

  test.each([1798895497.25, "2027-01-02T13:11:37Z"])("the OTLP time %j", async (endTimeUnixNano) => {
    expect(await odditiesOf(request({ endTimeUnixNano }))).toEqual(["malformed endTimeUnixNano"]);
  });

  test("a time that Jaeger's JSON lacks is not made up", async () => {
    const ids = { traceID: "ab".repeat(16), spanID: hex(1, 16) };
    const { records } = await readContent(json({ ...ids, spans: [{ ...ids, duration: 5 }] }));
    expect(records).toMatchObject([{ start: "", end: "" }]);
  });

  test("a repeated key is found each time, also after its prefix has been learnt", async () => {
    const attributes = ["a", "b", "a", "b"].map((key) => ({ key, value: { boolValue: true } }));
    const { located } = await readContent(
      json(request({ attributes: attributes.slice(0, 2) }, { attributes }, { attributes })),
    );
    expect(located.map(({ oddities }) => oddities.map(({ field }) => field))).toEqual([[], ["a", "b"], ["a", "b"]]);
  });

  test("protobuf's own JSON is read: base64 ids, enums by name, snake case", async () => {
    const own = { spanId: Buffer.from(hex(7, 16), "hex").toString("base64"), kind: "SPAN_KIND_CLIENT" };
    const text = json(request(own)).replace(/"[a-z]\w+":/g, (field) => field.replace(/[A-Z]/g, "_$&").toLowerCase());
    expect(await odditiesOf(JSON.parse(text))).toEqual(["snake-case resource_spans", "base64-id spanId"]);
    expect((await readContent(text)).records).toMatchObject([{ span_id: hex(7, 16), kind: "CLIENT" }]);
  });
});

describe("refusals", () => {
  const framed = (message) => Buffer.concat([Buffer.from(hex(message.length, 8), "hex"), message]);

  test.each([
    ["", "There are no spans in"],
    [`${"\0".repeat(64)}${mirror(span())}`, "Line 1: the line starts with zero bytes"],
    ["just words", "Line 1: the line is not JSON"],
    [Buffer.from("28b52ffd00", "hex"), "Zstandard"],
    [Buffer.from("0000000528b52ffd00", "hex"), "Zstandard"],
    [Buffer.from(`\uFEFF${mirror(span())}`, "utf16le"), "UTF-16"],
    [gzipSync(mirror(...TWO)).subarray(0, -12), "unfinished gzip"],
    [Buffer.from("000000090a0712", "hex"), "cut short"],
  ])("%#", async (content, message) => {
    await expect(readContent(content)).rejects.toMatchObject({
      name: "UserError",
      message: expect.stringContaining(message),
    });
  });

  test("the SDK's logs and metrics are named as such", async () => {
    const exporter = new InMemoryLogRecordExporter();
    const loggers = new LoggerProvider({ processors: [new SimpleLogRecordProcessor({ exporter })] });
    loggers.getLogger("test").emit({ body: "hello" });
    await loggers.forceFlush();
    const reader = new (class extends MetricReader {})();
    new MeterProvider({ readers: [reader] }).getMeter("test").createCounter("sixteen.letters.").add(1);
    const metrics = ProtobufMetricsSerializer.serializeRequest((await reader.collect()).resourceMetrics);
    const logs = exporter.getFinishedLogRecords();

    await expect(readContent(JsonLogsSerializer.serializeRequest(logs))).rejects.toThrow("OpenTelemetry logs");
    await expect(readContent(framed(ProtobufLogsSerializer.serializeRequest(logs)))).rejects.toThrow(
      "OpenTelemetry logs",
    );
    await expect(readContent(framed(metrics))).rejects.toThrow("OpenTelemetry metrics");
  });

  test.each([
    ["mirror", (record) => mirror(record)],
    ["otlp", (record) => toOtlpLine([record])],
  ])("%s values may nest to the limit and no further", async (_, write) => {
    const nested = (depth) => (depth === 0 ? "leaf" : { in: nested(depth - 1) });
    const text = (depth) => write(span(1, { attributes: { deep: nested(depth) } }));
    expect((await readContent(text(MAX_DEPTH), { exact: true })).records[0].attributes.deep).toEqual(nested(MAX_DEPTH));
    await expect(readContent(`\n${text(MAX_DEPTH + 1)}`)).rejects.toThrow(/input:2: values nest more than 64/);
  });

  test("megabytes of brackets are refused without being parsed", async () => {
    await expect(readContent("[".repeat(5e6) + "]".repeat(5e6))).rejects.toThrow("nest more than");
  });

  test("a line or a message past the limit is refused with its number", async () => {
    const megabyte = gzipSync(Buffer.alloc(1 << 20, "a"));
    const long = Buffer.concat([gzipSync(`${mirror(span())}{"name": "`), ...Array(260).fill(megabyte)]);
    await expect(read(fileOf(long))).rejects.toThrow(/input:2: this line or document is over 256 MiB/);
    await expect(readContent(Buffer.from("00000000200000000a", "hex"))).rejects.toThrow(
      /input:2: this message is over/,
    );
  });
});
