import { warnOnce } from "#runtime";

/** A store that fails again and again must not flood the log: past this many warnings, it gets one a minute. */
const PROMPT_WARNINGS = 3;
const QUIET_MS = 60_000;

/** Warns once of each time that a store stops taking spans. */
export class Outages {
  readonly #storeName: string;
  #warnings = 0;
  #warnedAt = 0;
  #isReported = false;

  constructor(storeName: string) {
    this.#storeName = storeName;
  }

  report(explanation: string): void {
    if (this.#isReported) return;
    if (this.#warnings >= PROMPT_WARNINGS && performance.now() < this.#warnedAt + QUIET_MS) return;
    this.#isReported = true;
    this.#warnedAt = performance.now();
    const repeat = ++this.#warnings > 1 ? ` (warning ${this.#warnings})` : "";
    warnOnce(`Spans cannot be written to ${this.#storeName}${repeat}: ${explanation}`);
  }

  /** The store has caught up, so its next failure is news. */
  end(): void {
    this.#isReported = false;
  }
}
