/** A longer wait does not keep the process alive. */
const LINGER_MS = 5000;

/** How long a model may pause in the middle of its text. */
export const DEFAULT_SILENCE_MS = 60_000;
/** How long a reader may stay away. */
export const DEFAULT_IDLE_MS = 2000;

/** Tells when nothing has been under way for a while. A busy stream costs it no timer per chunk. */
export class IdleWatch {
  static readonly #waiting = new Set<IdleWatch>();
  static #watchesExit = false;

  readonly #ms: number;
  readonly #onIdle: (exiting: boolean) => void;
  #busy = 0;
  #deadline = 0;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #timerDue = Number.POSITIVE_INFINITY;
  #stopped = false;

  /** `exiting` says that the process has run out of work, so that nothing more can come. */
  constructor(ms: number, onIdle: (exiting: boolean) => void) {
    this.#ms = ms;
    this.#onIdle = onIdle;
  }

  enter(): void {
    this.#busy++;
  }

  leave(): void {
    if (--this.#busy === 0) this.allow(this.#ms);
  }

  /** Waits this long from now, or until the next activity. */
  allow(ms: number): void {
    if (this.#stopped) return;
    this.#deadline = performance.now() + ms;
    if (this.#deadline >= this.#timerDue) return;
    clearTimeout(this.#timer);
    this.#timerDue = this.#deadline;
    this.#timer = setTimeout(() => this.#check(), Math.min(ms, 2 ** 31 - 1));
    if (ms > LINGER_MS) this.#leaveToExit();
  }

  /** Waits for nothing until the next activity. */
  clear(): void {
    clearTimeout(this.#timer);
    this.#timerDue = Number.POSITIVE_INFINITY;
    IdleWatch.#waiting.delete(this);
  }

  stop(): void {
    this.#stopped = true;
    this.clear();
  }

  #check(): void {
    this.clear();
    if (this.#busy > 0) return;
    const remaining = this.#deadline - performance.now();
    if (remaining > 0) this.allow(remaining);
    else this.#onIdle(false);
  }

  #leaveToExit(): void {
    this.#timer?.unref?.();
    IdleWatch.#waiting.add(this);
    if (IdleWatch.#watchesExit) return;
    IdleWatch.#watchesExit = true;
    // Ahead of the application's listener, which may flush the spans.
    globalThis.process?.prependListener?.("beforeExit", () => {
      for (const watch of IdleWatch.#waiting) {
        watch.stop();
        watch.#onIdle(true);
      }
    });
  }
}
