import { didYouMean, isMapping, type OptionNames, UserError } from "#common";
import type { Conventions } from "#model";
import type { Prices } from "#traces";
import { type FindingLevel, isRuleCode, RULES, type RuleCode } from "./catalogue/index.js";
import type { Expect } from "./expect/parse.js";
import { either, quote } from "./findings.js";

export type RuleLevel = FindingLevel | "off";

export interface CheckOptions {
  /** What code generated from your registry exports. The default is the built-in registry. */
  conventions?: Conventions;
  /** Holds every span to these versions, such as `1.41` or `1.41,acme@2.0.0`, instead of to its own. */
  semconv?: string;
  /** The input is a whole run, so a missing parent or link target is an error. */
  complete?: boolean;
  forbidContent?: boolean;
  /** Keys whose text `forbidContent` accepts, such as `acme.*`. */
  keepText?: readonly string[];
  failOn?: "error" | "warning";
  rules?: Partial<Record<RuleCode, RuleLevel>>;
  expect?: Expect;
  /** For a budget on cost: US dollars for a million tokens, by model. They override the bundled list. */
  prices?: Prices;
  /** The path of a file of accepted findings, and of the span types and keys that must not disappear. */
  baseline?: string;
  /** How many places each finding lists. The default is 5. */
  maxExamples?: number;
}

export const CHECK_OPTIONS: OptionNames<CheckOptions> = {
  conventions: true,
  semconv: true,
  complete: true,
  forbidContent: true,
  keepText: true,
  failOn: true,
  rules: true,
  expect: true,
  prices: true,
  baseline: true,
  maxExamples: true,
};

const LEVELS: RuleLevel[] = ["error", "warning", "note", "off"];
const LEVEL_SPELLINGS = new Map([
  ["warn", "warning"],
  ["false", "off"],
]);

/** A level that is not known would let every finding pass. */
export function parseFailOn(level: unknown = "error"): "error" | "warning" {
  if (level === "error" || level === "warning") return level;
  throw new UserError(`"failOn" must be error or warning, not ${quote(String(level))}.`);
}

/** Reads rule levels, which may come straight from YAML or the command line. */
export function parseRuleLevels(rules: unknown): Partial<Record<RuleCode, RuleLevel>> {
  if (!isMapping(rules)) {
    throw new UserError('"rules" must give a level for each rule, such as `span-name: off`.');
  }
  const levels = Object.entries(rules).map(([name, value]) => {
    const code = name.trim().toLowerCase().replaceAll("_", "-");
    if (!isRuleCode(code)) {
      const hint = didYouMean(code, Object.keys(RULES), "`spanwright explain` lists them.");
      throw new UserError(`There is no rule ${quote(name)}. ${hint}`);
    }
    const word = String(value).trim().toLowerCase();
    const level = LEVELS.find((known) => known === (LEVEL_SPELLINGS.get(word) ?? word));
    if (!level) throw new UserError(`The level of ${code} must be ${either(LEVELS)}, not ${quote(String(value))}.`);
    return [code, level];
  });
  return Object.fromEntries(levels);
}
