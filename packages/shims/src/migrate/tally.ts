import type { ContentPlace } from "../content.js";
import type { Outcome } from "../draft.js";

/** `source` counts spans by the version that they were in. A reason for stripping counts keys. */
export type Topic = Outcome | "missing" | "source" | "dropped" | ContentPlace["reason"];

/** Spans' own keys appear in descriptions, so there is no natural end to them. */
const MAX_DESCRIPTIONS = 1000;
export const OTHERS = "(others)";

/** Counts by topic and description. It is plain data, so that it can pass between threads. */
export type Tally = Record<Topic, Map<string, number>>;

export function emptyTally(): Tally {
  return {
    changed: new Map(),
    conflict: new Map(),
    unconverted: new Map(),
    missing: new Map(),
    source: new Map(),
    dropped: new Map(),
    content: new Map(),
    sensitive: new Map(),
    undeclared: new Map(),
  };
}

export function count(counts: Map<string, number>, description: string, times = 1): void {
  const counted = counts.get(description);
  if (counted === undefined && counts.size >= MAX_DESCRIPTIONS) counts.set(OTHERS, (counts.get(OTHERS) ?? 0) + times);
  else counts.set(description, (counted ?? 0) + times);
}

export function addTally(total: Tally, part: Tally): void {
  for (const topic of Object.keys(total) as Topic[]) addCounts(total[topic], part[topic]);
}

export function addCounts(total: Map<string, number>, part: Map<string, number>): void {
  for (const [description, times] of part) count(total, description, times);
}
