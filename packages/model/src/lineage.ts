import type { Signal, SpanType } from "./definitions.js";

/** A signal's id, then the ids of what it refines, nearest first. */
export function lineage(signals: readonly Signal[], id: string): string[] {
  const base = signals.find((signal) => signal.id === id)?.refines;
  return base === undefined ? [id] : [id, ...lineage(signals, base)];
}

/** The signals with these ids, and all their refinements. */
export function withRefinements<S extends Signal>(signals: readonly S[], ids: readonly string[]): S[] {
  const bases = new Map(signals.map(({ id, refines }) => [id, refines]));
  const isWanted = (id?: string): boolean => id !== undefined && (ids.includes(id) || isWanted(bases.get(id)));
  return signals.filter(({ id }) => isWanted(id));
}

/** Nothing tells the spans of a refinement without a `match` from those of the type that it refines. */
export function recognisedAs(id: string, spans: SpanType[]): string {
  const type = spans.find((candidate) => candidate.id === id);
  return type?.refines && !type.match ? recognisedAs(type.refines, spans) : id;
}

export function carries({ attributes }: Signal, key: string): boolean {
  return attributes.some((use) => use.key === key);
}
