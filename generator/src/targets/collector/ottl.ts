// The one owner of how text from a registry becomes OTTL, the language of the Collector's transform processor.
import { escapeRegExp, printable, unicodeEscape } from "#common";
import {
  type Condition,
  ORIGINAL_NAME,
  prefixOf,
  type Scalar,
  templateKeys,
  templateParts,
  type ValueType,
} from "#model";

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
  return JSON.stringify(text)
    .slice(1, -1)
    .replace(/[<>&\u2028\u2029]/g, unicodeEscape);
}

export function spanKind(kind: string): string {
  return `SPAN_KIND_${kind.toUpperCase()}`;
}

function fitsValue(path: string, value: Scalar): string {
  const prefix = prefixOf(value);
  return prefix === undefined ? oneOf(path, [value]) : matches(path, `^${escapeRegExp(prefix)}`);
}

export function holds({ attributes = {}, present = [], absent = [], kinds, status }: Condition): string {
  return all(
    ...Object.entries(attributes).map(([key, values]) =>
      any(...values.map((value) => fitsValue(attribute(key), value))),
    ),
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

/** Puts into `path` the first of the name templates whose attributes are all present. */
export function fillName(path: string, templates: readonly string[], test: string): string[] {
  return templates.toReversed().map((template) => {
    const parts = templateParts(template).map((part, index) => (index % 2 === 0 ? literal(part) : attribute(part)));
    const present = templateKeys(template).flatMap((key) => [isSet(attribute(key)), `${attribute(key)} != ""`]);
    return set(path, `Concat([${parts.filter((part) => part !== '""').join(", ")}], "")`, test, ...present);
  });
}

const ONLY_STRINGS = String.raw`^\[("([^"\\]|\\.)*",?)*\]$`;

/**
 * Replaces the items of a list of strings that fit a pattern. OTTL has no loops, so this edits the list's JSON text,
 * where only the start of an item has a quote straight after a bracket or a comma. A list with other items stays as it
 * is, since they would not come back from JSON as they were.
 */
export function mapItems(
  path: string,
  holder: Holder,
  replacements: [pattern: string, item: string][],
  test?: Test,
): string[] {
  const text = `${holder}.cache["items"]`;
  const isList = all(test, `IsList(${path})`);
  const replace = ([pattern, item]: [string, string]) => {
    const replacement = `\${1}"${insideJson(item).replaceAll("$", "$$$$")}"`;
    return where(`replace_pattern(${text}, ${literal(`([\\[,])"${pattern}"`)}, ${literal(replacement)})`, isList);
  };
  return [
    set(text, `String(${path})`, isList),
    ...replacements.map(replace),
    set(path, `ParseJSON(${text})`, isList, `${text} != String(${path})`, matches(text, ONLY_STRINGS)),
  ];
}

interface MoveOptions {
  holder?: Holder;
  test?: Test;
  /** Two spellings of one value. */
  synonyms?: [Scalar, Scalar][];
}

/** Moves a value to another key. A value that is already there stays, and so does a differing one under its own key. */
export function move(from: string, to: string, options: MoveOptions = {}): string[] {
  const [source, target] = [attribute(from, options.holder), attribute(to, options.holder)];
  return [set(target, source, isSet(source), isUnset(target), options.test), removeIfHeld(from, to, options)];
}

/** The one way to remove a key. A statement runs even if the one before it failed, so it checks the other key itself. */
export function removeIfHeld(key: string, by: string, { holder = "span", test, synonyms = [] }: MoveOptions): string {
  const [source, target] = [attribute(key, holder), attribute(by, holder)];
  const agree = any(`${source} == ${target}`, ...synonyms.map((pair) => all(oneOf(source, pair), oneOf(target, pair))));
  return where(`delete_key(${holder}.attributes, ${literal(key)})`, isSet(source), test, agree);
}

/** The one way to rename a span. The old name is kept in an attribute, unless one holds it or it `isTemplated`. */
export function rename(name: string, test: string, isTemplated: string | true): string[] {
  if (isTemplated === true) return [set("span.name", name, test)];
  const original = attribute(ORIGINAL_NAME);
  const isHeld = any(isTemplated, 'span.name == ""', "ContainsValue(Values(span.attributes), span.name)");
  return [
    set(original, "span.name", test, `span.name != ${name}`, isUnset(original), not(isHeld)),
    set("span.name", name, test, isHeld),
  ];
}

const JSON_STRING = String.raw`"([^"\\\x00-\x1f]|\\["\\/bfnrt])*"`;
const PYTHON_STRING = String.raw`'[^"'\\\x00-\x1f]*'`;

/** The test that a value is text that writes a list of these items. */
function isListOf(path: string, item: string): string {
  return all(`IsString(${path})`, matches(path, String.raw`^\[(${item}(, ?${item})*)?\]$`));
}

/** Reads a number, a flag or a list of strings that a library wrote as text. Other text stays. */
export function fromText(path: string, type: ValueType | undefined, test: Test): string[] {
  const read = (value: string, pattern: string) => [
    set(path, value, test, `IsString(${path})`, matches(path, pattern)),
  ];
  switch (type) {
    case "boolean":
      return read(`Bool(ToLowerCase(${path}))`, "(?i)^(true|false)$");
    case "int":
      return read(`Int(${path})`, "^(0|-?[1-9][0-9]{0,14})$");
    case "double":
      return read(`Double(${path})`, String.raw`^(0|[1-9][0-9]{0,6})(\.[0-9]{0,5}[1-9])?$`);
    case "string[]":
      return [
        where(`replace_pattern(${path}, "'", ${literal('"')})`, test, isListOf(path, PYTHON_STRING)),
        set(path, `ParseJSON(${path})`, test, isListOf(path, JSON_STRING)),
      ];
    default:
      return [];
  }
}
