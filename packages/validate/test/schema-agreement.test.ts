import fc from "fast-check";
import { expect, it } from "vitest";
import { conventions } from "#conventions/data";
import { validateRecord } from "#conventions/validators";
import { createNamer, modelAt, parseSelection } from "#model";
import { validateSpans } from "../dist/index.js";
import { http } from "./fixtures.js";

/** The rules whose findings the emitted schema can also express. */
const EXPRESSIBLE = ["missing-attribute", "wrong-type", "out-of-range", "invalid-structure"];
const SAMPLES = { string: "text", int: 3, double: 0.5, boolean: true, "string[]": ["a"], any: "[]" };

const anyValue = fc.constantFrom(
  "[]",
  3,
  -3,
  0.5,
  true,
  null,
  ["a"],
  ["a", 1],
  [],
  { a: 1 },
  [{ type: "t" }],
  undefined,
);

/** A refinement without a match has only builders: its spans are of the type that it refines. */
const recordsOf = ({ attributes, spans }, stamp) =>
  fc.constantFrom(...spans.filter(({ match }) => match)).chain((type) => {
    const identifying = [...Object.keys(type.match.attributes ?? {}), ...(type.match.present ?? [])];
    const needed = [
      ...identifying,
      ...type.attributes.filter(({ level }) => level === "required").map(({ key }) => key),
    ];
    const sound = Object.fromEntries(
      needed.map((key) => [
        key,
        type.match.attributes?.[key]?.[0] ?? SAMPLES[attributes.find(({ id }) => id === key).type],
      ]),
    );
    const keys = type.attributes.map(({ key }) => key).filter((key) => !identifying.includes(key));
    const changes =
      keys.length > 0 ? fc.dictionary(fc.constantFrom(...keys), anyValue, { maxKeys: 2 }) : fc.constant({});
    const fields = { name: createNamer(type.names)(sound) ?? "span", kind: type.kinds[0].toUpperCase() };
    return fc
      .tuple(changes, fc.constantFrom("UNSET", "ERROR"))
      .map(([changed, status]) =>
        http({ ...sound, ...changed, "spanwright.conventions": stamp }, { ...fields, status }),
      );
  });

it.each(Object.keys(conventions.profile.registries["gen-ai"]))(
  "agrees with the schema of %s on every span type",
  (stamp) => {
    const agrees = (record) => {
      const { findings } = validateSpans([record]);
      const faults = findings.filter(({ code, level }) => EXPRESSIBLE.includes(code) && level !== "note");
      expect(validateRecord(record), JSON.stringify([faults, validateRecord.errors])).toBe(faults.length === 0);
    };
    const model = modelAt(conventions, parseSelection(conventions, stamp));
    fc.assert(fc.property(recordsOf(model, stamp), agrees), { seed: 7, numRuns: 150 });
  },
);

it("goes by the stamp, and refuses a version that it has no schema for", () => {
  const chatIn = (stamp) =>
    http({ "gen_ai.operation.name": "chat", "gen_ai.system": "openai", "spanwright.conventions": stamp });

  const stamps = ["gen-ai@1.36", "gen-ai@1.36,acme@1.0.0", "gen-ai@1.41", undefined, "gen-ai@1.30"];
  expect(stamps.map((stamp) => validateRecord(chatIn(stamp)))).toEqual([true, true, false, false, false]);
  expect(validateRecord.errors[0].message).toContain("gen-ai@1.30");
});
