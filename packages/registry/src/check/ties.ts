import { type Condition, lineage, type SpanType, templateParts } from "#model";
import { narrow } from "../resolve/signals.js";

export function isImpossible({ attributes = {}, present = [], absent = [], kinds }: Condition): boolean {
  const needed = [...Object.keys(attributes), ...present];
  return (
    [...Object.values(attributes), kinds].some((values) => values?.length === 0) ||
    absent.some((key) => needed.includes(key))
  );
}

/** Pairs of span types that one span could be with equal right. Only pairs with one of `registry`'s are looked at. */
export function findTies(spans: SpanType[], registry: string): [own: SpanType, other: SpanType][] {
  const recognisable = spans
    .filter(({ match, names, refines }) => match || (names.length > 0 && refines === undefined))
    .map((span) => ({ span, depth: lineage(spans, span.id).length, shapes: span.names.flatMap(nameShape) }));
  return recognisable.flatMap((own, index) => {
    if (own.span.registry !== registry) return [];
    const rival = recognisable.find((other, otherIndex) => {
      if (other.depth !== own.depth || (other.span.registry === registry && otherIndex >= index)) return false;
      if (own.span.match || other.span.match) return matchesTie(own.span, other.span);
      return own.span.kinds[0] === other.span.kinds[0] && own.shapes.some((shape) => other.shapes.includes(shape));
    });
    return rival ? [[own.span, rival.span]] : [];
  });
}

/**
 * Any two matches on unrelated keys could both hold of some odd span. That is a tie only between one registry's
 * refinements of one base, whose spans differ in nothing else.
 */
function matchesTie(a: SpanType, b: SpanType): boolean {
  if (!a.match || !b.match || isImpossible(narrow(a.match, b.match))) return false;
  if (a.refines !== undefined && a.refines === b.refines && a.registry === b.registry) return true;
  const [left, right] = [neededKeys(a.match), neededKeys(b.match)];
  return left.every((key) => right.includes(key)) || right.every((key) => left.includes(key));
}

function neededKeys({ attributes = {}, present = [] }: Condition): string[] {
  return [...Object.keys(attributes), ...present];
}

/** A template's fixed text, which is all that a name is recognised by. */
function nameShape(template: string): string[] {
  const literals = templateParts(template).filter((_, index) => index % 2 === 0);
  return literals.join("").trim() === "" ? [] : [literals.join("{}")];
}
