import { append } from "../lists.js";
import type { Step } from "../table/steps.js";

/** Keeps a search short where thousands of steps share a key. */
const MAX_CANDIDATES = 256;

/** Steps by key, each of which can be taken once, the latest first. */
export class Pool {
  readonly #steps = new Map<string, Step[]>();

  add(key: string, step: Step): void {
    append(this.#steps, key, step);
  }

  take(key: string, fits: (step: Step) => boolean = () => true): Step | undefined {
    const steps = this.#steps.get(key) ?? [];
    for (let at = steps.length - 1; at >= Math.max(0, steps.length - MAX_CANDIDATES); at--) {
      if (fits(steps[at] as Step)) return steps.splice(at, 1)[0];
    }
    return undefined;
  }
}
