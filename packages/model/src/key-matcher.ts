import { byId } from "#common";
import type { Attribute, Model, SpanType } from "./definitions.js";
import type { MatchableSpan } from "./matcher.js";
import { hasKey } from "./names.js";

const KIND_WORDS = ["internal", "client", "server", "producer", "consumer"];

/** A span type with what can be known of it from its keys. */
interface Candidate {
  type: SpanType;
  kinds: string[];
  /** The words of its id, without the kind. */
  words: string[];
  listed: Set<string>;
  /** Those that its own registry defines, since an amendment may require one key of every span type. */
  required: string[];
  /** Most of them together mark a span as this type. */
  typical: string[];
  /** Any one of them marks a span as this type, or as one like it. */
  marks: string[];
  stated: [key: string, value: string][];
  /** The keys whose values are stated by the type that it refines, or by itself if it refines none. */
  baseKeys: string[];
}

const wordsOf = (text: string) => text.toLowerCase().split(/[.\s]+/);

/**
 * Recognises span types that have neither a `match` nor a name template, as in Weaver's registries, by their kind and
 * keys. It gives the types that fit a span best: none, one, or several that the span does not tell apart.
 */
export function createKeyMatcher(model: Pick<Model, "spans" | "attributes">): (span: MatchableSpan) => SpanType[] {
  const types = byId(model.spans);
  const unmarked = model.spans.filter((type) => isKnownByKeys(type, types));
  if (unmarked.length === 0) return () => [];
  const attributes = byId(model.attributes);
  const listings = new Map<string, number>();
  for (const { attributes: uses, refines } of model.spans) {
    if (refines === undefined) for (const { key } of uses) listings.set(key, (listings.get(key) ?? 0) + 1);
  }
  const candidates = unmarked.map((type) =>
    toCandidate(type, types.get(type.refines ?? "") ?? type, attributes, listings),
  );

  return (span) => {
    const keys = new Set<string>();
    for (const key in span.attributes) {
      if (hasKey(span.attributes, key)) keys.add(key).add(attributes.get(key)?.deprecated?.renamedTo ?? key);
    }
    const fitting = candidates.filter((candidate) => fits(candidate, span, keys));
    return narrowDown(fitting, span, keys).map(({ type }) => type);
  };
}

/** A refinement takes spans from its base only if it states a value that the base does not. */
function isKnownByKeys(type: SpanType, types: Map<string, SpanType>): boolean {
  const count = ({ statedValues = {} }: SpanType) => Object.keys(statedValues).length;
  const base = types.get(type.refines ?? "");
  if (type.match || type.names.length > 0) return false;
  return !base || (!base.match && count(type) > count(base));
}

function toCandidate(
  type: SpanType,
  base: SpanType,
  attributes: Map<string, Attribute>,
  listings: Map<string, number>,
): Candidate {
  const words = wordsOf(type.id).filter((word) => !KIND_WORDS.includes(word));
  const listed = type.attributes.map(({ key }) => key);
  const own = type.attributes.filter(({ key }) => attributes.get(key)?.registry === type.registry);
  const required = own.filter(({ level }) => level === "required").map(({ key }) => key);
  const tells = (key: string) => !attributes.get(key)?.borrowed;
  const unique = own.map(({ key }) => key).filter((key) => tells(key) && listings.get(key) === 1);
  const inNamespace = listed.filter((key) => tells(key) && words.includes(wordsOf(key)[0] as string));
  return {
    type,
    kinds: type.kinds.flatMap((kind) => (kind === "internal" ? ["INTERNAL", "UNSPECIFIED"] : kind.toUpperCase())),
    words,
    listed: new Set(listed),
    required,
    typical: required.filter(tells),
    marks: inNamespace.length > 0 ? inNamespace : unique,
    stated: Object.entries(type.statedValues ?? {}),
    baseKeys: Object.keys(base.statedValues ?? {}),
  };
}

function fits({ type, kinds, marks, typical, stated }: Candidate, span: MatchableSpan, keys: Set<string>): boolean {
  if (!kinds.includes(span.kind)) return false;
  const isOptional = (key: string) => type.attributes.some((use) => use.key === key && use.level !== "required");
  if (!stated.every(([key, value]) => span.attributes[key] === value || (!keys.has(key) && isOptional(key))))
    return false;
  const has = (key: string) => keys.has(key);
  const isMarked = span.name === type.id || marks.some(has) || stated.some(([key]) => has(key));
  return isMarked || typical.filter(has).length * 2 > typical.length;
}

/** Each measure decides only among those that the ones before it leave level. */
function narrowDown(fitting: Candidate[], span: MatchableSpan, keys: Set<string>): Candidate[] {
  if (fitting.length < 2) return fitting;
  const name = wordsOf(span.name);
  const measures: ((candidate: Candidate) => number)[] = [
    ({ type }) => Number(!type.deprecated),
    // What sort of operation it is comes before whose it is.
    ({ baseKeys }) => baseKeys.filter((key) => keys.has(key)).length,
    ({ stated }) => stated.filter(([key]) => keys.has(key)).length,
    ({ words }) => words.filter((word) => name.includes(word)).length,
    ({ listed }) => [...keys].filter((key) => listed.has(key)).length,
    ({ required }) => -required.filter((key) => !keys.has(key)).length,
    ({ stated }) => -stated.length,
  ];
  return measures.reduce((left, measure) => {
    const scores = left.map(measure);
    const best = Math.max(...scores);
    return left.filter((_, index) => scores[index] === best);
  }, fitting);
}
