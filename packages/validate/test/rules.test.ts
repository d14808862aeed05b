import { describe, expect, it } from "vitest";
import { RULES } from "../dist/index.js";
import { check, codesOf } from "./fixtures.js";
import { RECORD_CASES } from "./record-cases.js";
import { RELATION_CASES } from "./relation-cases.js";
import { SIGNAL_CASES } from "./signal-cases.js";
import { SPAN_CASES } from "./span-cases.js";

const CASES = { ...RECORD_CASES, ...SPAN_CASES, ...RELATION_CASES, ...SIGNAL_CASES };
/** These need a setting of their own, so other files have their cases. */
const TESTED_ELSEWHERE = [
  "illegal-value",
  "ambiguous-span-type",
  "missing-link",
  "lost-span-type",
  "lost-signal",
  "signal-count",
  "lost-attribute",
  "nothing-checked",
];
/** Many cases are one span of another library. */
const RULES_OFF = { "nothing-checked": "off" };

/** A case with several spans is also run backwards, since order must not matter. */
async function reportsOn(example) {
  const { input, options } = example.options ? example : { input: example };
  const inputs = Array.isArray(input) ? [input, input.toReversed()] : [input];
  return Promise.all(inputs.map((spans) => check(spans, { rules: RULES_OFF, ...options })));
}

it("has cases for every rule in the catalogue", () => {
  expect([...Object.keys(CASES), ...TESTED_ELSEWHERE].sort()).toEqual(Object.keys(RULES).sort());
});

describe.each(Object.entries(CASES))("%s", (code, { fails, legal }) => {
  it.each(Object.entries(fails))("finds %s", async (_, example) => {
    for (const report of await reportsOn(example)) {
      expect(codesOf(report)).toEqual([code]);
      if (!["missing-span", "unchecked-expectation"].includes(code))
        expect(report.findings[0].examples[0].line).toBeGreaterThan(0);
    }
  });

  it.each(Object.entries(legal))("allows %s", async (_, example) => {
    for (const report of await reportsOn(example)) expect(report.findings).toEqual([]);
  });
});
