import { type Condition, deepestFirst, namePattern, type SpanType } from "#model";
import { all, any, holds, matches, not } from "./ottl.js";

/** The test that a span's type is among `types`, and not one that is tried before them. */
export function isExactly(among: SpanType[], types: SpanType[]): string {
  const order = deepestFirst(among);
  const rivalsOf = (type: SpanType) =>
    order
      .slice(0, order.indexOf(type))
      .filter((other) => !types.includes(other) && other.match && type.match && compete(other.match, type.match));
  const isCoveredByBase = ({ refines, match }: SpanType) =>
    match && types.some((base) => base.id === refines && base.match && rivalsOf(base).length === 0);
  return any(
    ...types
      .filter((type) => !isCoveredByBase(type))
      .map((type) => all(fits(type), ...rivalsOf(type).map((rival) => not(fits(rival))))),
  );
}

function fits({ match, names }: SpanType): string {
  if (match) return holds(match);
  return any(
    ...names
      .flatMap((template) => namePattern(template) ?? [])
      .map(({ source }) => matches("span.name", `(?s)${source}`)),
  );
}

/** Both go by a value of the same attribute, and one span can satisfy both. */
function compete(a: Condition, b: Condition): boolean {
  const overlap = <T>(left?: T[], right?: T[]) => !left || !right || left.some((item) => right.includes(item));
  const others = new Map(Object.entries(b.attributes ?? {}));
  const shared = Object.entries(a.attributes ?? {}).filter(([key]) => others.has(key));
  return (
    shared.length > 0 && shared.every(([key, values]) => overlap(values, others.get(key))) && overlap(a.kinds, b.kinds)
  );
}
