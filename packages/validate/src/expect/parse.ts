import { didYouMean, isMapping, UserError } from "#common";
import { GEN_AI_OPERATION_NAME_VALUE_CHAT, SPAN_GEN_AI_EXECUTE_TOOL } from "#conventions/constants";
import { type Conventions, keyNames, ROLES, type Role, recognisedAs, type Scalar, type SpanType } from "#model";
import { either, quote } from "../findings.js";
import { nearMissOf } from "../near-miss.js";
import { findSignal, type SignalExpectation } from "../signals/expect.js";

const SCOPES = ["run", "trace", "turn", "conversation"] as const;
export type Per = (typeof SCOPES)[number];

const MEASURES = ["input_tokens", "output_tokens", "cost", "duration"] as const;
export type Measure = (typeof MEASURES)[number];

/** Keys that must be present, or keys with the value that each must have. `null` is any value. */
type ExpectedAttributes = string[] | Record<string, Scalar | null>;

/** `span` is a span type, a builder's name or a role, such as `gen_ai.execute_tool`, `chat` or `model_call`. */
type ExpectedSpan = { span: string; attributes?: ExpectedAttributes };
type ExpectedCount = { at_least?: number; at_most?: number };
type ExpectedSignal = ({ metric: string } | { event: string }) & { attributes?: ExpectedAttributes } & ExpectedCount;

type ExpectedItem =
  | string
  | (ExpectedSpan & ExpectedCount & { per?: Per })
  | ExpectedSignal
  | { order: (string | ExpectedSpan)[]; per?: Per }
  /** `cost` is in US dollars, and `duration` is seconds or such as `500ms`, `30s` or `2m`. */
  | { budget: { input_tokens?: number; output_tokens?: number; cost?: number; duration?: number | string }; per?: Per };

export type Expect = ExpectedItem[] | Record<string, ExpectedAttributes | null>;

/** Picks out the spans of a type, or those with a role. */
export interface Selector {
  /** As the user wrote it. */
  name: string;
  type?: string;
  role?: Role;
  /** What the builder of that name fixes. */
  fixed: [key: string, value: Scalar][];
  attributes: [key: string, value: Scalar | null][];
}

/** `selector` and `steps` are positions in `Expectations.selectors`. A duration is in microseconds. */
export type Expectation = { per: Per } & (
  | { kind: "count"; selector: number; atLeast: number; atMost: number }
  | { kind: "order"; steps: number[] }
  | { kind: "budget"; limits: [Measure, number][] }
  /** It is among `Expectations.signals`, and needs no span. */
  | { kind: "signal" }
);

export interface Expectations {
  selectors: Selector[];
  items: Expectation[];
  signals: SignalExpectation[];
}

type Fields = Record<string, unknown>;
type Refuse = (flaw: string) => UserError;

const FIELDS = {
  order: ["order", "per"],
  budget: ["budget", "per"],
  metric: ["metric", "attributes", "at_least", "at_most"],
  event: ["event", "attributes", "at_least", "at_most"],
  span: ["span", "attributes", "at_least", "at_most", "per"],
};
const MICROSECONDS: Record<string, number> = { ms: 1e3, s: 1e6, m: 60e6, h: 3600e6 };
const SHAPE = "Write each as a span type, or as a mapping with `span`, `metric`, `event`, `order` or `budget`.";

/** Reads `expect`, which may come straight from YAML. */
export function parseExpectations(expect: unknown, conventions: Conventions): Expectations {
  const list = isMapping(expect) ? Object.entries(expect).map(([span, attributes]) => ({ span, attributes })) : expect;
  if (!Array.isArray(list)) throw new UserError(`"expect" must be a list. ${SHAPE}`);
  const selectors: Selector[] = [];
  const signals: SignalExpectation[] = [];
  const items = list.map((item: unknown, index): Expectation => {
    const refuse: Refuse = (flaw) => new UserError(`Item ${index + 1} of "expect" ${flaw}`);
    const select = (fields: Fields) => selectors.push(parseSelector(fields, conventions, refuse)) - 1;
    const sort =
      (isMapping(item) && (["order", "budget", "metric", "event"] as const).find((key) => key in item)) || "span";
    const fields = fieldsOf(item, FIELDS[sort], refuse);
    const per = SCOPES.find(
      (scope) =>
        scope ===
        String(fields.per ?? "run")
          .trim()
          .toLowerCase(),
    );
    if (!per) throw refuse(`needs ${either(SCOPES)} for "per".`);
    if (sort === "metric" || sort === "event") {
      const signal = findSignal(`${sort}s`, String(fields[sort]), conventions, refuse);
      signals.push({
        ...signal,
        attributes: parseAttributes(fields.attributes, conventions, refuse),
        ...parseCount(fields, refuse),
      });
      return { kind: "signal", per };
    }
    if (sort === "span") return { kind: "count", per, selector: select(fields), ...parseCount(fields, refuse) };
    if (sort === "budget") return { kind: "budget", per, limits: parseBudget(fields.budget, refuse) };
    if (!Array.isArray(fields.order) || fields.order.length < 2)
      throw refuse('needs a list of two or more steps for "order".');
    return {
      kind: "order",
      per,
      steps: fields.order.map((step) => select(fieldsOf(step, ["span", "attributes"], refuse))),
    };
  });
  return { selectors, items, signals };
}

function fieldsOf(item: unknown, known: readonly string[], refuse: Refuse): Fields {
  const fields = isMapping(item) ? item : { span: item };
  const stray = Object.keys(fields).find((key) => !known.includes(key));
  if (stray === undefined) return fields;
  throw refuse(`has the unknown key ${quote(stray)}. ${didYouMean(stray, known, `Use ${either(known)}.`)}`);
}

/** `NaN` unless it is a number from 0 up, perhaps in quotes. */
const amountOf = (value: unknown) => (/^\d+(\.\d+)?(e-?\d+)?$/.test(String(value).trim()) ? Number(value) : Number.NaN);

function parseCount(fields: Fields, refuse: Refuse): { atLeast: number; atMost: number } {
  const isCapped = fields.at_most !== undefined;
  const atMost = isCapped ? amountOf(fields.at_most) : Number.MAX_SAFE_INTEGER;
  const atLeast = fields.at_least === undefined ? Number(!isCapped) : amountOf(fields.at_least);
  if (!Number.isInteger(atMost)) throw refuse('needs a whole number for "at_most".');
  if (!Number.isInteger(atLeast) || !(isCapped || atLeast > 0))
    throw refuse('needs a whole number above 0 for "at_least".');
  if (atLeast > atMost) throw refuse('has "at_least" above "at_most".');
  return { atLeast, atMost };
}

function parseBudget(budget: unknown, refuse: Refuse): [Measure, number][] {
  const given = isMapping(budget) ? Object.entries(fieldsOf(budget, MEASURES, refuse)) : [];
  if (given.length === 0) throw refuse(`needs a limit on ${either(MEASURES)} for "budget".`);
  return given.map(([measure, value]) => {
    const [, amount, unit = "s"] = /^(.*?)\s*(ms|s|m|h)?$/s.exec(String(value).trim()) ?? [];
    const limit = measure === "duration" ? amountOf(amount) * (MICROSECONDS[unit] as number) : amountOf(value);
    if (Number.isNaN(limit))
      throw refuse(`needs ${measure === "duration" ? "a time such as 30s" : "a number"} for ${quote(measure)}.`);
    return [measure as Measure, limit];
  });
}

function parseSelector({ span, attributes }: Fields, conventions: Conventions, refuse: Refuse): Selector {
  if (typeof span !== "string") throw refuse(`names no span type. ${SHAPE}`);
  return {
    name: span,
    ...findSpan(span, conventions.model.spans),
    attributes: parseAttributes(attributes, conventions, refuse),
  };
}

function parseAttributes(attributes: unknown, conventions: Conventions, refuse: Refuse): Selector["attributes"] {
  const wanted = [attributes ?? []]
    .flat()
    .flatMap((entry) => (isMapping(entry) ? Object.entries(entry) : [[entry, null]]));
  if (wanted.some(([key, value]) => typeof key !== "string" || (value !== null && typeof value === "object"))) {
    throw refuse("has attributes that are not keys or single values.");
  }
  // No span would have a misspelt key, so a limit on such spans would always hold.
  const keys = conventions.model.attributes.map(({ id }) => id);
  for (const [key] of wanted as Selector["attributes"]) {
    const meant = keys.includes(key) ? undefined : nearMissOf(key, keys);
    if (meant && keyNames(conventions, key).length === 1)
      throw refuse(`has the key ${quote(key)}. Did you mean ${quote(meant)}?`);
  }
  return wanted as Selector["attributes"];
}

function findSpan(name: string, spans: SpanType[]): Pick<Selector, "type" | "role" | "fixed"> {
  if (spans.some(({ id }) => id === name)) return { type: recognisedAs(name, spans), fixed: [] };
  const letters = (text: string) => text.replace(/[._ ]/g, "").toLowerCase();
  for (const { id, builders } of spans) {
    const builder = builders.find((candidate) => letters(candidate.name) === letters(name));
    // A tool that is called over MCP has a type of its own, and is no less a tool.
    if (builder && id === SPAN_GEN_AI_EXECUTE_TOOL) return { role: "tool", fixed: [] };
    // Google's libraries call the same thing `generate_content`, and a limit on chats must not pass them by.
    if (builder?.name === GEN_AI_OPERATION_NAME_VALUE_CHAT) return { type: id, fixed: [] };
    if (builder) return { type: recognisedAs(id, spans), fixed: Object.entries(builder.fixed) };
  }
  const role = ROLES.find((known) => letters(known) === letters(name));
  if (role) return { role, fixed: [] };
  const known = [...spans.flatMap(({ id, builders }) => [id, ...builders.map((builder) => builder.name)]), ...ROLES];
  const hint = didYouMean(name, known, `Use one of: ${spans.map(({ id }) => id).join(", ")}.`);
  throw new UserError(`"expect" names ${quote(name)}, which is not a span type. ${hint}`);
}
