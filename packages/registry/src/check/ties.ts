import { append } from "#common";
import { type Condition, lineage, narrow, type SpanType, templateParts } from "#model";

export function isImpossible(condition: Condition): boolean {
  const { attributes = {}, absent = [], kinds } = condition;
  const needed = neededKeys(condition);
  return (
    [...Object.values(attributes), kinds].some((values) => values?.length === 0) ||
    absent.some((key) => needed.includes(key))
  );
}

interface Candidate {
  span: SpanType;
  keys: string[];
  /** Types can tie only if they have one of these in common. */
  traits: string[];
}

/** Each of `registry`'s span types that one span could be with no more right than another type. */
export function findTies(spans: SpanType[], registry: string): [own: SpanType, other: SpanType][] {
  const seen = new Map<string, Candidate[]>();
  const ties: [SpanType, SpanType][] = [];
  for (const span of spans.toSorted((a, b) => Number(a.registry === registry) - Number(b.registry === registry))) {
    const candidate = toCandidate(span, span.refines === undefined ? 0 : lineage(spans, span.id).length - 1);
    const others = span.registry === registry ? candidate.traits.flatMap((trait) => seen.get(trait) ?? []) : [];
    const rival = others.find((other) => areTied(candidate, other));
    if (rival) ties.push([span, rival.span]);
    for (const trait of candidate.traits) append(seen, trait, candidate);
  }
  return ties;
}

function toCandidate(span: SpanType, depth: number): Candidate {
  const { match, refines, names, kinds } = span;
  if (!match)
    return { span, keys: [], traits: depth > 0 ? [] : names.flatMap(nameShape).map((shape) => `${kinds[0]} ${shape}`) };
  const keys = neededKeys(match);
  const traits = [...keys, refines ?? (keys.length === 0 ? "" : undefined)].filter((trait) => trait !== undefined);
  return { span, keys, traits: traits.map((trait) => `${depth} ${trait}`) };
}

/**
 * Any two matches on unrelated keys could both hold of some odd span. That is a tie only between one registry's
 * refinements of one base, whose spans differ in nothing else.
 */
function areTied({ span: a, keys: left }: Candidate, { span: b, keys: right }: Candidate): boolean {
  if (!a.match || !b.match) return true;
  const siblings = a.refines !== undefined && a.refines === b.refines && a.registry === b.registry;
  const nested = left.every((key) => right.includes(key)) || right.every((key) => left.includes(key));
  return (siblings || nested) && !isImpossible(narrow(a.match, b.match));
}

function neededKeys({ attributes = {}, present = [] }: Condition): string[] {
  return [...Object.keys(attributes), ...present];
}

/** A template's fixed text, which is all that a name is recognised by. */
function nameShape(template: string): string[] {
  const literals = templateParts(template).filter((_, index) => index % 2 === 0);
  return literals.join("").trim() === "" ? [] : [literals.join("{}")];
}
