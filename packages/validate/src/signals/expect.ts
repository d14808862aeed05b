import { didYouMean } from "#common";
import { type Conventions, hasKey, type Scalar } from "#model";
import type { Attributes } from "#records/core";
import { judgeCount } from "../expect/judge.js";
import { has } from "../expect/labels.js";
import type { Selector } from "../expect/parse.js";
import { type Cause, quote } from "../findings.js";
import type { SignalRules } from "./classifier.js";
import { knownNames, NOUNS, type Section } from "./names.js";

/** An item of `expect` that counts a metric's data points, or a log event. */
export interface SignalExpectation {
  section: Section;
  name: string;
  /** The name, and those that other versions give it. */
  names: string[];
  attributes: Selector["attributes"];
  atLeast: number;
  atMost: number;
}

export function findSignal(
  section: Section,
  name: string,
  conventions: Conventions,
  refuse: (flaw: string) => Error,
): Pick<SignalExpectation, "section" | "name" | "names"> {
  const all = knownNames(conventions, section);
  const known = all.get(name);
  if (known) return { section, name, names: [...new Set(known.names.values())] };
  throw refuse(
    `names ${quote(name)}, which is no ${NOUNS[section]} of any registry. ${didYouMean(name, all.keys())}`.trim(),
  );
}

/** A key counts under its name in the record's own version. */
export function meets(
  { names, attributes: wanted }: SignalExpectation,
  attributes: Attributes,
  rules: SignalRules,
): boolean {
  const holds = ([key, value]: [string, Scalar | null]) =>
    has(attributes, hasKey(attributes, key) ? key : rules.edition.spell(key), value);
  return names.includes(rules.known.name) && wanted.every(holds);
}

export function judgeSignalCount(expectation: SignalExpectation, count: number): Cause[] {
  const { section, name } = expectation;
  const failure = judgeCount(expectation, count, expectation, section === "metrics" ? "data point" : "log event");
  if (!failure) return [];
  return [{ code: "signal-count", about: name, message: `Expected ${failure.expected}, but ${failure.found}.` }];
}
