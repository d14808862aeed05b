import fc from "fast-check";
import { expect, it } from "vitest";
import { conventions } from "#conventions/data";
import { validateRecord } from "#conventions/validators";
import { createNamer } from "#model";
import { validateSpans } from "../dist/index.js";
import { http } from "./fixtures.js";

/** The rules whose findings the emitted schema can also express. */
const EXPRESSIBLE = ["missing-attribute", "wrong-type", "out-of-range", "invalid-structure"];
const SAMPLES = { string: "text", int: 3, double: 0.5, boolean: true, "string[]": ["a"], any: "[]" };
const { attributes, spans } = conventions.model;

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
const recognisable = spans.filter(({ match }) => match);

const records = fc.constantFrom(...recognisable).chain((type) => {
  const identifying = [...Object.keys(type.match.attributes ?? {}), ...(type.match.present ?? [])];
  const needed = type.attributes.filter(({ key, level }) => level === "required" || identifying.includes(key));
  const sound = Object.fromEntries(
    needed.map(({ key }) => [
      key,
      type.match.attributes?.[key]?.[0] ?? SAMPLES[attributes.find(({ id }) => id === key).type],
    ]),
  );
  const keys = type.attributes.map(({ key }) => key).filter((key) => !identifying.includes(key));
  const changes = keys.length > 0 ? fc.dictionary(fc.constantFrom(...keys), anyValue, { maxKeys: 2 }) : fc.constant({});
  const fields = { name: createNamer(type.names)(sound) ?? "span", kind: type.kinds[0].toUpperCase() };
  return fc
    .tuple(changes, fc.constantFrom("UNSET", "ERROR"))
    .map(([changed, status]) => http({ ...sound, ...changed }, { ...fields, status }));
});

it("agrees with the emitted schema on every span type", () => {
  const agrees = (record) => {
    const { findings } = validateSpans([record], { semconv: "0.1.0" });
    expect(!findings.some(({ code }) => EXPRESSIBLE.includes(code))).toBe(validateRecord(record));
  };
  fc.assert(fc.property(records, agrees), { seed: 7, numRuns: 600 });
});
