// The one owner of how text from a registry becomes OTTL, the language of the Collector's transform processor.
import { escapeRegExp, printable } from "#common";
import { type Condition, type Scalar, templateKeys, templateParts } from "#model";

/** The Collector expands `${…}` in its configuration, and `$$` is how to write a dollar sign. */
export function literal(value: Scalar): string {
  return typeof value === "string" ? printable(JSON.stringify(value)).replaceAll("$", "$$$$") : String(value);
}

export type Holder = "span" | "spanevent";

export function attribute(key: string, holder: Holder = "span"): string {
  return `${holder}.attributes[${literal(key)}]`;
}

export const isSet = (path: string): string => `${path} != nil`;
export const isUnset = (path: string): string => `${path} == nil`;
export const not = (test: string): string => `not (${test})`;

/** A part of a test that may be left out. */
export type Test = string | false | undefined;

export function all(...tests: Test[]): string {
  return tests.filter((test) => test && test !== "true").join(" and ") || "true";
}

export function any(...tests: Test[]): string {
  const given = tests.filter(Boolean);
  return given.length > 1 ? `(${given.join(" or ")})` : given[0] || "false";
}

export function oneOf(path: string, values: readonly Scalar[]): string {
  return any(...values.map((value) => `${path} == ${literal(value)}`));
}

export function matches(path: string, pattern: string): string {
  return `IsMatch(${path}, ${literal(pattern)})`;
}

/** A regular expression for any one of these texts. */
export function alternatives(texts: readonly string[]): string {
  return `(${texts.map(escapeRegExp).join("|")})`;
}

/** A text as it stands between quotes in what `String()` makes of a list, which is Go's JSON. */
export function insideJson(text: string): string {
  const hex = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(text)
    .slice(1, -1)
    .replace(/[<>&\u2028\u2029]/g, hex);
}

export function spanKind(kind: string): string {
  return `SPAN_KIND_${kind.toUpperCase()}`;
}

export function holds({ attributes = {}, present = [], absent = [], kinds, status }: Condition): string {
  return all(
    ...Object.entries(attributes).map(([key, values]) => oneOf(attribute(key), values)),
    ...present.map((key) => isSet(attribute(key))),
    ...absent.map((key) => isUnset(attribute(key))),
    kinds && any(...kinds.map((kind) => `span.kind == ${spanKind(kind)}`)),
    status && "span.status.code == STATUS_CODE_ERROR",
  );
}

export function where(action: string, ...tests: Test[]): string {
  return tests.some(Boolean) ? `${action} where ${all(...tests)}` : action;
}

export function set(path: string, value: string, ...tests: Test[]): string {
  return where(`set(${path}, ${value})`, ...tests);
}

export function remove(key: string, holder: Holder, ...tests: Test[]): string {
  return where(`delete_key(${holder}.attributes, ${literal(key)})`, ...tests);
}

/** Puts into `path` the first of the name templates whose attributes are all present. */
export function fillName(path: string, templates: readonly string[], test: string): string[] {
  return templates.toReversed().map((template) => {
    const parts = templateParts(template).map((part, index) => (index % 2 === 0 ? literal(part) : attribute(part)));
    const present = templateKeys(template).flatMap((key) => [isSet(attribute(key)), `${attribute(key)} != ""`]);
    return set(path, `Concat([${parts.filter((part) => part !== '""').join(", ")}], "")`, test, ...present);
  });
}

/**
 * Replaces the items of a list of strings that fit a pattern. OTTL has no loops, so this edits the list's JSON text,
 * where only the start of an item has a quote straight after a bracket or a comma.
 */
export function mapItems(path: string, holder: Holder, replacements: [pattern: string, item: string][]): string[] {
  const text = `${holder}.cache["items"]`;
  const isList = `IsList(${path})`;
  const replace = ([pattern, item]: [string, string]) => {
    const replacement = `\${1}"${insideJson(item).replaceAll("$", "$$$$")}"`;
    return where(`replace_pattern(${text}, ${literal(`([\\[,])"${pattern}"`)}, ${literal(replacement)})`, isList);
  };
  return [
    set(text, `String(${path})`, isList),
    ...replacements.map(replace),
    set(path, `ParseJSON(${text})`, isList, `${text} != String(${path})`),
  ];
}

interface MoveOptions {
  holder?: Holder;
  test?: Test;
  /** Two spellings of one value. */
  synonyms?: [Scalar, Scalar][];
}

/** Moves a value to another key. A value that is already there stays, and so does a differing one under its own key. */
export function move(from: string, to: string, { holder = "span", test, synonyms = [] }: MoveOptions = {}): string[] {
  const [source, target] = [attribute(from, holder), attribute(to, holder)];
  const agree = any(`${source} == ${target}`, ...synonyms.map((pair) => all(oneOf(source, pair), oneOf(target, pair))));
  return [set(target, source, isSet(source), isUnset(target), test), remove(from, holder, isSet(source), test, agree)];
}
