import type { Signal } from "./definitions.js";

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
