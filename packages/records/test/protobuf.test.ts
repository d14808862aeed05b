import fc from "fast-check";
import protobuf from "protobufjs/minimal.js";
import { expect, test } from "vitest";
import { MAX_DEPTH, toOtlpLine } from "#records/core";
import { encodeMessage } from "../src/protobuf/codec.js";
import { framed, readContent, records, SEEDED, span } from "./support.js";

const fileOf = (spans) => framed(encodeMessage("tracesRequest", JSON.parse(toOtlpLine(spans))));

test("any span reads the same from protobuf as from JSON", async () => {
  const same = async (record) => {
    const [json, binary] = [toOtlpLine([record]), fileOf([record])];
    const options = { exact: true };
    expect((await readContent(binary, options)).records).toEqual((await readContent(json, options)).records);
  };
  await fc.assert(fc.asyncProperty(records, same), SEEDED);
});

test("values nest as deep as in JSON, and the application's own limit stays", async () => {
  const nested = (depth) => (depth === 0 ? "leaf" : { in: nested(depth - 1) });
  const read = (depth) => readContent(fileOf([span(1, { attributes: { deep: nested(depth) } })]));
  expect((await read(MAX_DEPTH)).records[0].attributes.deep).toEqual(nested(MAX_DEPTH));
  await expect(read(MAX_DEPTH * 2)).rejects.toThrow("nest more than 64");
  expect(protobuf.util.recursionLimit).toBe(100);
});
