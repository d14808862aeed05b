import { expect, test } from "vitest";
import { closest, plural, printable } from "#common";

test("printable spells out what a terminal would obey, and nothing else", () => {
  expect(printable("é\u001b[2J\n\u009b\u202e→")).toBe("é\\u001b[2J\\u000a\\u009b\\u202e→");
});

test("closest finds the nearest spelling, within reason", () => {
  expect(closest("Breif", ["stability", "brief"])).toBe("brief");
  expect(closest("colour", ["stability", "brief"])).toBeUndefined();
});

test("plural groups digits", () => {
  expect([plural(1, "span"), plural(1234567, "span")]).toEqual(["1 span", "1,234,567 spans"]);
});
