import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { toOtlpLine, writeWhole } from "#records";
import { recording } from "../../../test/support/paths.js";
import { withoutPrefixes } from "../src/input/log-prefixes.js";
import { gather } from "../src/input/pieces.js";
import { encodeMessage } from "../src/protobuf/codec.js";
import { folderOf, framed, mirror, read, readContent, records, request, SEEDED, span } from "./support.js";

const TWO = [span(1), span(2)];
const bodyOf = (spans) => Buffer.from(encodeMessage("tracesRequest", JSON.parse(toOtlpLine(spans))));

/** A Zstandard frame with one block that is stored as it is. */
function zstd(content) {
  const bytes = Buffer.from(content);
  const header = Buffer.from("28b52ffd0058000000", "hex");
  header.writeUIntLE((bytes.length << 3) | 1, 6, 3);
  return Buffer.concat([header, bytes]);
}

/** `span()`, as `zstd --no-compress-literals` packs it. */
const WITH_CHECKSUM = [
  "KLUv/QRYJQYAZAp7ImF0dHJpYnV0ZXMiOnsibiI6MX0sImVuZCI6IjIwMjctMDEtMDJUMTM6MTE6MzhaIiwiZXZlbnRzIjpbXSwia2lJTlRFUk",
  "5BTCIsImxpbmtuYW1lIjoid29yayIsInBhcmVudF9zcGFuX2lkIjpudWxsLCIiMDEiLCJzdGFydDcuMjA2MDMyWnR1cyI6IlVOU0VUX21lc3Nh",
  "Z2V0cmFjZSJhYiJ9CgC5GH0I3QbCaRafdDgM8x2cxJSpH6CyCq1VUYST6HM=",
].join("");

describe("the body of a protobuf request", () => {
  test("is read, whatever it holds", async () => {
    const same = async (record) => {
      const options = { exact: true };
      expect(await readContent(bodyOf([record]), options)).toMatchObject({
        records: (await readContent(toOtlpLine([record]), options)).records,
        problems: [],
      });
    };
    await fc.assert(fc.asyncProperty(records, same), SEEDED);
  });

  test("is not confused with text that starts with a blank line", async () => {
    expect((await readContent(`\n${JSON.stringify(span(), null, 1)}`)).records).toEqual([span()]);
  });
});

describe("Zstandard", () => {
  test.each([
    ["frames one after another", Buffer.concat(TWO.map((one) => zstd(mirror(one))))],
    ["the Collector's JSON", Buffer.concat(TWO.map((one) => framed(zstd(toOtlpLine([one])))))],
    ["the Collector's protobuf", Buffer.concat(TWO.map((one) => framed(zstd(bodyOf([one])))))],
  ])("is read as %s, but not in part", async (_, packed) => {
    expect(await readContent(packed)).toMatchObject({ records: TWO, problems: [] });
    await expect(readContent(packed.subarray(0, -9))).rejects.toThrow("damaged or unfinished Zstandard file");
  });

  test("is refused if it is cut short anywhere, or fails its checksum", async () => {
    const packed = Buffer.from(WITH_CHECKSUM, "base64");
    expect((await readContent(packed)).records).toEqual([span()]);
    const altered = Buffer.from(packed.toString("latin1").replace("work", "walk"), "latin1");
    await expect(readContent(altered)).rejects.toThrow("checksum does not match");
    for (let length = 4; length < packed.length; length++)
      await expect(readContent(packed.subarray(0, length))).rejects.toThrow("damaged or unfinished Zstandard file");
  });

  test("that is still being written gives way to its original", async () => {
    const folder = folderOf({ "a.jsonl": mirror(span()), "a.jsonl.zst": zstd(mirror(span())).subarray(0, 40) });
    expect(await read(folder)).toMatchObject({ records: [span()], skipped: [{ path: join(folder, "a.jsonl.zst") }] });
  });

  test("is not written", async () => {
    await expect(writeWhole(join(folderOf({}), "a.zst"), async () => {})).rejects.toThrow("Zstandard is only read");
  });
});

describe("spans one key down", () => {
  const line = toOtlpLine(TWO);
  test.each([
    ["a request", { timestamp: "now", data: JSON.parse(line) }],
    ["a list of records", { total: 2, spans: TWO }],
    ["a request as text", { log: `${line}\n`, stream: "stdout" }],
  ])("are read from %s, also in a folder", async (_, wrapper) => {
    expect(await read(folderOf({ a: JSON.stringify(wrapper) }))).toMatchObject({ records: TWO, problems: [] });
  });

  test("do not hide what else their list holds", async () => {
    const { records, problems } = await readContent(JSON.stringify({ spans: [span(), { id: 2 }] }));
    expect([records.length, problems.length]).toEqual([1, 1]);
  });
});

describe("a container's log", () => {
  const PREFIXES = [
    "2027-01-02T13:11:37.206032075Z ",
    "2027-01-02T14:11:37.2+01:00 stdout F ",
    "web-1     | ",
    "\u001b[36mweb_1  |\u001b[0m ",
    "\u001b[36mweb-1  | \u001b[0m2027-01-02T13:11:37.206032075Z ",
    "[pod/web-5d4/app] ",
  ];
  const prefixed = (text, prefix) => text.replace(/^(?=.)/gm, prefix);

  test.each(PREFIXES)("is read behind %j, and the program's own lines are passed over", async (prefix) => {
    const printed = `starting\n${mirror(span(1))}${JSON.stringify(span(2), null, 4)}\n${mirror(span(3)).slice(0, -20)}\n`;
    const { located, problems } = await readContent(`Attaching to web-1\n${prefixed(printed, prefix)}`);
    expect(located).toMatchObject([{ line: 3, record: span(1) }, { record: span(2) }]);
    expect(problems).toMatchObject([{ message: expect.stringContaining("cut short") }]);
  });

  test("is whole again where the node cut a long line into parts", async () => {
    const long = span(2, { attributes: { text: "x".repeat(40_000) } });
    const parts = mirror(span(1), long, span(3)).match(/.{1,16384}\n?/g);
    const stored = parts.map((part) => `${PREFIXES[0]}stdout ${part.endsWith("\n") ? `F ${part}` : `P ${part}\n`}`);
    expect(await readContent(stored.join(""))).toMatchObject({ records: [span(1), long, span(3)], problems: [] });
  });

  test("loses its prefixes wherever it is cut into pieces", async () => {
    const plain = `${mirror(...TWO)}${"é".repeat(600)}\nlast`;
    const stripped = async (prefix, size) => {
      const bytes = Buffer.from(prefixed(plain, prefix));
      const pieces = Array.from({ length: Math.ceil(bytes.length / size) }, (_, at) =>
        bytes.subarray(at * size, (at + 1) * size),
      );
      expect(String(await gather(withoutPrefixes(pieces), Infinity))).toBe(plain);
    };
    await fc.assert(fc.asyncProperty(fc.constantFrom(...PREFIXES), fc.integer({ min: 1, max: 900 }), stripped), SEEDED);
  });

  test("is not what one stray line makes of a file", async () => {
    expect((await readContent(`${mirror(...TWO)}${PREFIXES[0]}stray\n`)).problems).toMatchObject([{ line: 3 }]);
  });
});

test("Grafana's arrays as text are arrays again, for the keys that hold arrays", async () => {
  const attributes = ["list", "text"].map((key) => ({ key, value: { stringValue: '["stop"]' } }));
  const { records } = await readContent(JSON.stringify({ batches: request({ attributes }).resourceSpans }), {
    arrayKeys: ["list"],
  });
  expect(records[0].attributes).toEqual({ list: ["stop"], text: '["stop"]' });
});

test.each([
  ["its own times and status", JSON.parse(readFileSync(recording("cases/lookalike-read-as-mirror.jsonl"), "utf8"))],
  ["a status as an object", span(2, { status: { code: "ERROR" } })],
  ["a status under another name", span(2, { status: undefined, status_code: "ERROR" })],
  ["a word of its own for a failure", span(2, { status: "failed", links: undefined })],
  ["a parent under another name", span(2, { parent_span_id: undefined, parent_id: span().span_id })],
  ["times as numbers", span(2, { start: 1, end: 2 })],
  ["the console's ids", { context: { span_id: "1" }, start_time: span().start, status_code: "ERROR" }],
])("another tool's span with %s is refused, not half read", async (_, other) => {
  expect(await readContent(mirror(span()) + JSON.stringify(other))).toMatchObject({
    records: [span()],
    problems: [{ line: 2, message: expect.stringContaining("no known format") }],
  });
});
