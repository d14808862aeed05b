import { sumOf } from "#traces/tokens";
import type { SubtreeSpend } from "./types.js";

/** Each part is unknown only where it is in both. */
export function sumSpend(a: SubtreeSpend, b: SubtreeSpend = {}): SubtreeSpend {
  return {
    tokens: sumOf(a.tokens, b.tokens),
    cost: a.cost === undefined ? b.cost : a.cost + (b.cost ?? 0),
    unpriced: a.unpriced || b.unpriced,
  };
}
