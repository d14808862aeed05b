import { closest, plural } from "#common";
import { type Conventions, hasKey } from "#model";
import type { Attributes } from "#records/core";
import { type Cause, quote } from "../findings.js";
import type { SignalRules } from "./classifier.js";
import { knownNames, NOUNS, type Section } from "./names.js";

/** An item of `expect` that counts a metric's data points, or a log event. */
export interface SignalExpectation {
  section: Section;
  name: string;
  /** The name, and those that other versions give it. */
  names: string[];
  attributes: [key: string, value: unknown][];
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
  const likely = closest(name, all.keys());
  throw refuse(
    `names ${quote(name)}, which is no ${NOUNS[section]} of any registry.${likely ? ` Did you mean ${quote(likely)}?` : ""}`,
  );
}

/** A key counts under its name in the record's own version. */
export function meets(
  { names, attributes: wanted }: SignalExpectation,
  attributes: Attributes,
  rules: SignalRules,
): boolean {
  const holds = ([key, value]: [string, unknown]) => {
    const name = hasKey(attributes, key) ? key : rules.edition.spell(key);
    // As text, since YAML reads an unquoted `404` as a number.
    return (
      hasKey(attributes, name) && (value === null || [attributes[name]].flat().map(String).includes(String(value)))
    );
  };
  return names.includes(rules.known.name) && wanted.every(holds);
}

export function judgeCount({ section, name, attributes, atLeast, atMost }: SignalExpectation, found: number): Cause[] {
  if (found >= atLeast && found <= atMost) return [];
  const [side, bound] = found < atLeast ? ["least", atLeast] : ["most", atMost];
  const described = attributes.map(([key, value]) =>
    value === null ? quote(key) : `${quote(key)} = ${JSON.stringify(value)}`,
  );
  const having = described.length > 0 ? ` with ${described.join(" and ")}` : "";
  const counted = plural(bound, `${name} ${section === "metrics" ? "data point" : "log event"}`);
  return [
    { code: "signal-count", about: name, message: `Expected at ${side} ${counted}${having}, but found ${found}.` },
  ];
}
