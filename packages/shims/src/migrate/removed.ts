import { shellWord } from "#common";
import type { ContentPlace } from "../content-attributes.js";
import { OTHERS, REASONS, type TopicCounts } from "./tally.js";

export interface Removed {
  key: string;
  reason: ContentPlace["reason"];
  count: number;
  /** What would keep it, ready for a shell. The entry that sums up the keys past the first thousand has none. */
  flag?: string;
}

/** What cannot be typed, or would be taken for the end of a key. */
const UNTYPABLE = /[\p{C}\p{Zl}\p{Zp},]+|^\s|\s$/gu;

export function removedIn(tally: TopicCounts): Removed[] {
  return REASONS.flatMap((reason) =>
    [...tally[reason]]
      .map(([key, count]) => ({ key, reason, count, flag: key === OTHERS ? undefined : flagFor(key) }))
      .sort((a, b) => b.count - a.count),
  );
}

function flagFor(key: string): string {
  return `--keep-text ${shellWord(key.replace(UNTYPABLE, "*"))}`;
}

export function describeRemoved(removed: Removed[]): string[] {
  return removed.map(
    ({ count, reason, key, flag }) => `${String(count).padStart(9)}  ${reason.padEnd(10)}  ${flag ?? key}`,
  );
}
