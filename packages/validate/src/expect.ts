import { closest, isMapping, plural, UserError } from "#common";
import { type Conventions, hasKey, type Scalar, type SpanType } from "#model";
import type { SpanRecord } from "#records/core";
import { type Cause, quote } from "./findings.js";
import type { TypeRules } from "./span/type-rules.js";

/** Keys that must be present, or keys with the value that each must have. `null` is any value. */
type ExpectedAttributes = string[] | Record<string, Scalar | null>;

/** A span type or a builder's name, such as `gen_ai.execute_tool` or `chat`, alone or with more conditions. */
type ExpectedSpan = string | { span: string; attributes?: ExpectedAttributes; at_least?: number };

export type Expect = ExpectedSpan[] | Record<string, ExpectedAttributes | null>;

export interface Expectation {
  /** As the user wrote it. */
  name: string;
  spanType: string;
  /** What the builder of that name fixes. */
  fixed: [key: string, value: Scalar][];
  attributes: [key: string, value: Scalar | null][];
  atLeast: number;
}

const SHAPE = "Write each as a span type, or as { span: TYPE, attributes: [KEY, …] or { KEY: VALUE }, at_least: N }.";

/** Reads `expect`, which may come straight from YAML. */
export function parseExpectations(expect: unknown, { model }: Conventions): Expectation[] {
  const items = isMapping(expect) ? Object.entries(expect).map(([span, attributes]) => ({ span, attributes })) : expect;
  if (!Array.isArray(items)) throw new UserError(`"expect" must be a list. ${SHAPE}`);
  return items.map((item: unknown, index) => {
    const fields = isMapping(item) ? item : { span: item };
    const { span, attributes, at_least: least = 1, ...rest } = fields;
    const atLeast = Number(least);
    const [stray] = Object.keys(rest);
    const refuse = (flaw: string) => new UserError(`Item ${index + 1} of "expect" ${flaw}. ${SHAPE}`);
    if (stray !== undefined) throw refuse(`has the unknown key ${quote(stray)}`);
    if (typeof span !== "string") throw refuse("names no span type");
    if (!Number.isInteger(atLeast) || atLeast < 1) throw refuse('needs a whole number above 0 for "at_least"');
    const wanted = [attributes ?? []]
      .flat()
      .flatMap((entry) => (isMapping(entry) ? Object.entries(entry) : [[entry, null]]));
    if (wanted.some(([key, value]) => typeof key !== "string" || (value !== null && typeof value === "object"))) {
      throw refuse("has attributes that are not keys or single values");
    }
    return { name: span, ...findSpan(span, model.spans), attributes: wanted, atLeast } as Expectation;
  });
}

function findSpan(name: string, spans: SpanType[]): Pick<Expectation, "spanType" | "fixed"> {
  if (spans.some(({ id }) => id === name)) return { spanType: recognisedAs(name, spans), fixed: [] };
  const letters = (text: string) => text.replace(/[._]/g, "").toLowerCase();
  for (const { id, builders } of spans) {
    const builder = builders.find((candidate) => letters(candidate.name) === letters(name));
    if (builder) return { spanType: recognisedAs(id, spans), fixed: Object.entries(builder.fixed) };
  }
  const known = spans.flatMap(({ id, builders }) => [id, ...builders.map((builder) => builder.name)]);
  const likely = closest(name, known);
  const hint = likely ? `Did you mean ${quote(likely)}?` : `Use one of: ${spans.map(({ id }) => id).join(", ")}.`;
  throw new UserError(`"expect" names ${quote(name)}, which is not a span type. ${hint}`);
}

/** Nothing tells the spans of a refinement without a `match` from those of the type that it refines. */
function recognisedAs(id: string, spans: SpanType[]): string {
  const type = spans.find((candidate) => candidate.id === id);
  return type?.refines && !type.match ? recognisedAs(type.refines, spans) : id;
}

/** A key counts under its name in the span's own version. */
export function meets({ spanType, fixed, attributes }: Expectation, record: SpanRecord, rules: TypeRules): boolean {
  const holds = ([key, wanted]: [string, Scalar | null]) => {
    const name = hasKey(record.attributes, key) ? key : rules.edition.spell(key);
    if (!hasKey(record.attributes, name)) return false;
    // As text, since YAML reads an unquoted `404` as a number.
    const isWanted = (value: unknown) => typeof value !== "object" && String(value) === String(wanted);
    return wanted === null || [record.attributes[name]].flat().some(isWanted);
  };
  return rules.lineage.includes(spanType) && fixed.every(holds) && attributes.every(holds);
}

export function unmetExpectations(expectations: Expectation[], counts: number[]): Cause[] {
  return expectations.flatMap(({ name, attributes, atLeast }, index): Cause[] => {
    const found = counts[index] ?? 0;
    if (found >= atLeast) return [];
    const described = attributes.map(([key, value]) =>
      value === null ? quote(key) : `${quote(key)} = ${JSON.stringify(value)}`,
    );
    const having = described.length > 0 ? ` with ${described.join(" and ")}` : "";
    const message = `Expected at least ${plural(atLeast, `${name} span`)}${having}, but found ${found}.`;
    return [{ code: "missing-span", about: name, message }];
  });
}
