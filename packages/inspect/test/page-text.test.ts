import fc from "fast-check";
import { expect, test } from "vitest";
import { formatCost, indentJson, scaleMarks } from "../dist/page/figures.js";
import { withoutMedia } from "../dist/run/media.js";

test("JSON is indented as JSON.stringify would, however it was spaced", () => {
  const structure = fc.oneof(
    fc.array(fc.jsonValue({ maxDepth: 3 })),
    fc.dictionary(fc.string(), fc.jsonValue({ maxDepth: 3 })),
  );
  fc.assert(
    fc.property(structure, fc.constantFrom("", "\t"), (value, spacing) => {
      expect(indentJson(JSON.stringify(value, null, spacing))).toBe(JSON.stringify(value, null, 2));
    }),
    { seed: 19 },
  );
});

test("indenting keeps long numbers, and leaves other text alone", () => {
  expect(indentJson('{"id":12345678901234567890}')).toBe('{\n  "id": 12345678901234567890\n}');
  expect(indentJson("[ana]: {hello, there}")).toBe("[ana]: {hello, there}");
});

test("a scale's marks are round, and few", () => {
  expect(scaleMarks(525_000, 5)).toEqual([0, 200_000, 400_000]);
  expect(scaleMarks(9 * 60e6, 5)).toEqual([0, 2, 4, 6, 8].map((minutes) => minutes * 60e6));
  for (const micros of [0, -1, Number.NaN, Number.NEGATIVE_INFINITY]) expect(scaleMarks(micros, 5)).toEqual([0]);
  fc.assert(
    fc.property(fc.double({ min: 1, max: 1e15, noNaN: true }), (micros) => {
      expect(scaleMarks(micros, 5).length).toBeOneOf([2, 3, 4, 5, 6]);
    }),
    { seed: 19 },
  );
});

test("a small cost keeps its digits", () => {
  expect([0, 0.00000002, 0.5, 1234.567].map((usd) => formatCost(usd))).toEqual([
    "$0.00",
    "$0.000000020",
    "$0.5000",
    "$1234.57",
  ]);
  expect(formatCost(2, true)).toBe("$2.00+");
});

test("media in a tool's JSON becomes its type and size, and nothing else changes", () => {
  const block = (mimeType, data) => `{"id": 12345678901234567890, "mimeType": "${mimeType}", "data": "${data}"}`;
  expect(withoutMedia(block("image/png", "AAAAAA=="))).toBe(block("image/png", "[image/png, 4 B]"));
  expect(withoutMedia(block("text/plain", "hello"))).toBe(block("text/plain", "hello"));
});
