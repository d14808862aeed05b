import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { UserError } from "#common";
import { findVersion, formatSelection, formatStamp, newestVersion, parseSelection, schemaUrlOf } from "#model";

const registry = (name, versions, dialects = []) => ({
  name,
  prefixes: [],
  versions: versions.map((version) => ({ version, schemaUrl: `https://${name}.example/${version}`, changes: [] })),
  dialects,
});
const dialect = (name, base, schemaUrl) => ({ name, base, schemaUrl, match: [], changes: [], deviations: [] });

const genAi = registry("gen-ai", ["1.36", "1.40", "1.41", "0.1.0"], [dialect("vercel-ai", "gen-ai@1.41")]);
const ag2 = registry("ag2", ["0.1.0"], [dialect("ag2-python", "gen-ai@1.41,ag2@0.1.0", "https://old.example")]);
const conventions = { registries: [genAi, ag2, registry("@acme/spans", ["1.0.0", "2.0.0"])] };
const parse = (text) => parseSelection(conventions, text);

describe("parseSelection", () => {
  it.each(["1.41", "gen-ai@1.41", "1.41.1", "v1.41.0", "v1.41", " 1.41 ", "1.41,1.41.1"])(
    "reads %j as 1.41",
    (text) => {
      expect(parse(text)).toEqual({ versions: { "gen-ai": "1.41" } });
    },
  );

  it("reads several registries, also with a scoped name", () => {
    expect(parse("1.36, @acme/spans@2.0.0").versions).toEqual({ "gen-ai": "1.36", "@acme/spans": "2.0.0" });
  });

  it("gives a dialect's base, in any letter case", () => {
    expect(parse("AG2-Python")).toEqual({ dialect: "ag2-python", versions: { "gen-ai": "1.41", ag2: "0.1.0" } });
  });

  it.each([
    ["1.4", /Unknown convention version "1.4".*Known: 1.36, /],
    ["", /Unknown convention version ""/],
    ["2.0.0", /Did you mean "@acme\/spans@2.0.0"/],
    ["ag2-pyton", /Did you mean "ag2-python"/],
    ["constructor@1", /Unknown/],
    ["1.36,1.41", /two versions of gen-ai/],
    ["1.36,ag2-python", /two versions of gen-ai/],
    ["vercel-ai,ag2-python", /two dialects/],
  ])("refuses %j", (text, message) => {
    expect(() => parse(text)).toThrow(UserError);
    expect(() => parse(text)).toThrow(message);
  });
});

it("orders versions by the list, not as semver", () => {
  expect(newestVersion(genAi).version).toBe("0.1.0");
  expect(findVersion(genAi, "0.1")).toBeUndefined();
});

it("reads back whatever it formats", () => {
  const first = fc.constantFrom("1.36", "1.40", "0.1.0", "vercel-ai", "ag2-python");
  const others = fc.subarray(["ag2@0.1.0", "@acme/spans@1.0.0"]);
  const property = fc.property(first, others, (head, rest) => {
    const selection = parse([...rest, head].join(","));
    expect(parse(formatSelection(conventions, selection))).toEqual(selection);
  });
  fc.assert(property, { seed: 1 });
});

it("leaves ag2 out of a stamp only while it has one version", () => {
  const selection = parse("@acme/spans@1.0.0,ag2@0.1.0,1.41");
  const later = { registries: conventions.registries.with(1, registry("ag2", ["0.1.0", "0.2.0"])) };
  expect(formatStamp(conventions, selection)).toBe("gen-ai@1.41,@acme/spans@1.0.0");
  expect(formatStamp(later, selection)).toBe("gen-ai@1.41,ag2@0.1.0,@acme/spans@1.0.0");
  expect(formatStamp(conventions, parse("ag2-python"))).toBe("ag2-python");
});

it.each([
  ["1.36", "gen-ai", "https://gen-ai.example/1.36"],
  ["1.36", "ag2", "https://gen-ai.example/1.36"],
  ["ag2-python", "ag2", "https://old.example"],
  ["ag2-python,@acme/spans@1.0.0", "@acme/spans", "https://@acme/spans.example/1.0.0"],
  ["1.36", "@acme/spans", undefined],
])("under %s, a span of %s has the schema URL %s", (text, owner, url) => {
  expect(schemaUrlOf(conventions, parse(text), owner)).toBe(url);
});
