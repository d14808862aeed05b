import { append, compact, entryOf, escapeRegExp } from "#common";
import type { Condition, Model, Scalar, SpanType } from "./definitions.js";
import { createKeyMatcher } from "./key-matcher.js";
import { lineage } from "./lineage.js";
import { hasKey, templateParts } from "./names.js";
import { BUILT_IN_REGISTRIES } from "./selection.js";

/** What matching needs of a span. `kind` and `status` are spelt as in a record: `CLIENT`, `ERROR`. */
export interface MatchableSpan {
  name: string;
  kind: string;
  status?: string;
  attributes: Readonly<Record<string, unknown>>;
}

export type SpanTest = (span: MatchableSpan) => boolean;
export type SpanMatcher = (span: MatchableSpan) => SpanType | undefined;

/** What a value such as `invoke_*` begins with. Nothing for a value that stands only for itself. */
export function prefixOf(value: Scalar): string | undefined {
  return typeof value === "string" && /.\*$/.test(value) ? value.slice(0, -1) : undefined;
}

function valueTest(values: Scalar[]): (value: unknown) => boolean {
  const prefixes = values.flatMap((value) => prefixOf(value) ?? []);
  return (value) =>
    values.includes(value as Scalar) || (typeof value === "string" && prefixes.some((text) => value.startsWith(text)));
}

export function compileCondition({ attributes = {}, present = [], absent = [], kinds, status }: Condition): SpanTest {
  const wanted = Object.entries(attributes).map(([key, values]) => ({ key, fits: valueTest(values) }));
  const recordKinds = kinds?.map((kind) => kind.toUpperCase());
  // The cheapest tests come first.
  return (span) => {
    if (status && span.status !== "ERROR") return false;
    if (recordKinds && !recordKinds.includes(span.kind)) return false;
    for (const key of present) if (!hasKey(span.attributes, key)) return false;
    for (const { key, fits } of wanted) if (!fits(span.attributes[key])) return false;
    for (const key of absent) if (hasKey(span.attributes, key)) return false;
    return true;
  };
}

/** The order in which `match` conditions are tried: refinements before what they refine. */
export function deepestFirst(spans: SpanType[]): SpanType[] {
  return spans
    .map((type) => ({ type, depth: lineage(spans, type.id).length }))
    .sort((a, b) => b.depth - a.depth)
    .map(({ type }) => type);
}

/** Finds a span's type: the deepest refinement whose `match` holds, else one whose name template fits, else by its keys. */
export function createSpanMatcher(model: Pick<Model, "spans" | "attributes">): SpanMatcher {
  const types = deepestFirst(model.spans);
  const byCondition = conditionMatcher(types);
  const byName = nameMatcher(types.toReversed());
  const byKeys = createKeyMatcher(model);
  const ifOnly = (fitting: SpanType[]) => (fitting.length === 1 ? fitting[0] : undefined);
  return (span) => byCondition(span) ?? byName(span) ?? ifOnly(byKeys(span));
}

interface Candidate {
  type: SpanType;
  rank: number;
  test: SpanTest;
}

function conditionMatcher(types: SpanType[]): SpanMatcher {
  // Each type is filed under one attribute value that it needs, so a span is tested against a few types, not all.
  const filed = new Map<string, Map<unknown, Candidate[]>>();
  const unfiled: Candidate[] = [];
  for (const [rank, type] of types.entries()) {
    if (!type.match) continue;
    const [[key, values = []] = [], ...others] = Object.entries(type.match.attributes ?? {});
    const test = compileCondition({ ...type.match, attributes: Object.fromEntries(others) });
    const candidate = { type, rank, test };
    if (key === undefined) {
      unfiled.push(candidate);
      continue;
    }
    if (values.some(prefixOf)) unfiled.push({ type, rank, test: compileCondition(type.match) });
    const byValue = entryOf(filed, key, () => new Map());
    for (const value of values) append(byValue, value, candidate);
  }
  const indexes = [...filed].map(([key, byValue]) => ({ key, byValue }));

  return (span) => {
    let best: Candidate | undefined;
    for (const { key, byValue } of indexes) {
      const value = span.attributes[key];
      if (value !== undefined) best = improve(best, byValue.get(value), span);
    }
    return improve(best, unfiled, span)?.type;
  };
}

function improve(best: Candidate | undefined, candidates: Candidate[] | undefined, span: MatchableSpan) {
  if (!candidates) return best;
  for (const candidate of candidates) {
    if (best && best.rank < candidate.rank) break;
    if (candidate.test(span)) return candidate;
  }
  return best;
}

function nameMatcher(types: SpanType[]): SpanMatcher {
  const candidates = types.flatMap((type) =>
    type.names.flatMap((template) => namePattern(template, type.match) ?? []).map((pattern) => ({ type, pattern })),
  );
  if (candidates.length === 0) return () => undefined;
  const anyPattern = new RegExp(candidates.map(({ pattern }) => pattern.source).join("|"), "s");
  return (span) => {
    if (!anyPattern.test(span.name)) return undefined;
    const fitting = candidates.filter(({ type, pattern }) => pattern.test(span.name) && mayBeDamaged(span, type));
    return (fitting.find(({ type }) => type.kinds[0] === span.kind.toLowerCase()) ?? fitting[0])?.type;
  };
}

/** The names that a template can give. One with no fixed text would fit every name, so it has no pattern. */
export function namePattern(template: string, match?: Condition): RegExp | undefined {
  let fixed = false;
  const parts = templateParts(template).map((part, index) => {
    const values = index % 2 === 0 ? [part] : match?.attributes?.[part];
    fixed ||= values?.some((value) => String(value).trim() !== "") ?? false;
    return values ? `(?:${values.map(String).map(escapeRegExp).join("|")})` : ".+";
  });
  return fixed ? new RegExp(`^${parts.join("")}$`, "s") : undefined;
}

/** A built-in type's `match` names a kind only to choose among like types, so a span of another kind is a faulty one. */
export function forgivesKind({ registry }: SpanType): boolean {
  return BUILT_IN_REGISTRIES.includes(registry);
}

/**
 * A type with a `match` takes a span by its name only if that span has keys in the match's namespace and nothing
 * against the match but a missing key. Another library's span that is merely called `chat` stays its own.
 */
function mayBeDamaged({ attributes, kind }: MatchableSpan, type: SpanType): boolean {
  const { match } = type;
  if (!match) return true;
  if (match.kinds?.every((other) => other.toUpperCase() !== kind) && !forgivesKind(type)) return false;
  const expected = Object.entries(match.attributes ?? {});
  const namespaces = [...expected.map(([key]) => key), ...(match.present ?? [])].map((key) => `${key.split(".")[0]}.`);
  return (
    expected.every(([key, values]) => !hasKey(attributes, key) || values.includes(attributes[key] as Scalar)) &&
    (match.absent ?? []).every((key) => !hasKey(attributes, key)) &&
    Object.keys(attributes).some((key) => namespaces.some((namespace) => key.startsWith(namespace)))
  );
}

/** The condition that holds when both do. */
export function narrow(a: Condition, b: Condition): Condition {
  const both = <T>(left?: T[], right?: T[]) =>
    left && right ? right.filter((item) => left.includes(item)) : (left ?? right);
  const any = (left?: string[], right?: string[]) =>
    left && right ? [...new Set([...left, ...right])] : (left ?? right);
  const values = new Map(Object.entries(a.attributes ?? {}));
  for (const [key, allowed] of Object.entries(b.attributes ?? {}))
    values.set(key, both(values.get(key), allowed) ?? []);
  return compact({
    attributes: values.size > 0 ? Object.fromEntries(values) : undefined,
    present: any(a.present, b.present),
    absent: any(a.absent, b.absent),
    kinds: both(a.kinds, b.kinds),
    status: a.status ?? b.status,
  });
}
