import { append } from "#common";
import type { PendingSpan } from "../span.js";

/** Keeps a search short where thousands of steps share a key. */
const MAX_CANDIDATES = 256;

/** Steps by key, each of which can be taken once, the latest first. */
export class Pool {
  readonly #steps = new Map<string | number, PendingSpan[]>();

  add(key: string | number, step: PendingSpan): void {
    append(this.#steps, key, step);
  }

  take(key: string | number, fits: (step: PendingSpan) => boolean = () => true): PendingSpan | undefined {
    const steps = this.#steps.get(key) ?? [];
    for (let at = steps.length - 1; at >= Math.max(0, steps.length - MAX_CANDIDATES); at--) {
      if (fits(steps[at] as PendingSpan)) return steps.splice(at, 1)[0];
    }
    return undefined;
  }
}
