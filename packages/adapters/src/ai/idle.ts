/** Tells when nothing has been under way for a while. A busy stream costs it no timer per chunk. */
export class IdleWatch {
  readonly #ms: number;
  readonly #onIdle: () => void;
  #busy = 0;
  #deadline = 0;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #stopped = false;

  constructor(ms: number, onIdle: () => void) {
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
    this.#timer ??= setTimeout(() => this.#check(), Math.min(ms, this.#ms));
  }

  stop(): void {
    this.#stopped = true;
    clearTimeout(this.#timer);
  }

  #check(): void {
    this.#timer = undefined;
    if (this.#busy > 0) return;
    const remaining = this.#deadline - performance.now();
    if (remaining > 0) this.allow(remaining);
    else this.#onIdle();
  }
}
