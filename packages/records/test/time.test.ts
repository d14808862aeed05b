import fc from "fast-check";
import { expect, test } from "vitest";
import { hrTimeOf, microsOf, nanosOf, normalizeTimestamp, timestampFromHrTime, timestampFromNanos } from "#records";
import { SEEDED, timestamps } from "./support.js";

test("nanoseconds survive a trip through text", () => {
  const trip = (nanos) => void expect(nanosOf(timestampFromNanos(String(nanos)))).toBe(String(nanos));
  fc.assert(fc.property(fc.bigInt(0n, 2n ** 64n - 1n), trip), { ...SEEDED, numRuns: 2000 });
});

test("times agree with Date", () => {
  const agrees = (time) => void expect(Math.abs(microsOf(time) / 1000 - Date.parse(time))).toBeLessThanOrEqual(1);
  fc.assert(fc.property(timestamps, agrees), { ...SEEDED, numRuns: 2000 });
});

test.each([
  [0, "2027-01-02T13:11:37Z"],
  [206_000_000, "2027-01-02T13:11:37.206000Z"],
  [75, "2027-01-02T13:11:37.000000075Z"],
  [1e9, "2027-01-02T13:11:38Z"],
])("%i nanoseconds are written as %s", (nanos, text) => {
  expect(timestampFromHrTime([1_798_895_497, nanos])).toBe(text);
});

test.each([
  "2027-01-02T13:11:37.25+00:00",
  "2027-01-02 14:11:37.250+01:00",
  "2027-01-02t13:11:37,25z",
  "2027-01-01T23:41:37.25-1330",
  "2027-01-02 13:11:37.2500000000 UTC",
])("%s is another spelling", (text) => {
  expect(normalizeTimestamp(text)).toBe("2027-01-02T13:11:37.250000Z");
  expect(hrTimeOf(text)).toEqual([1_798_895_497, 250_000_000]);
});

test.each([
  "2027-01-02T13:11:37",
  "2027-02-30T13:11:37Z",
  "2027-01-02T24:00:00Z",
  "2027-01-02T13:1x:37Z",
  "2027-01-02T13:11:37.2xZ",
  "2027-01-02T13:11:37.Z",
  "01/02/2027 13:11",
  "",
])("%j is not a time, and stays as it is", (text) => {
  expect([normalizeTimestamp(text), microsOf(text), nanosOf(text), hrTimeOf(text)]).toEqual([
    text,
    NaN,
    undefined,
    undefined,
  ]);
});
