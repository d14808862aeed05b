import { replaceMethod } from "../members.js";
import { cancelIfDropped, finished, type Watcher } from "./watcher.js";

/** The streams of OpenAI's and Anthropic's clients have these two. */
type Source = AsyncIterable<unknown> & { controller?: Partial<AbortController>; iterator?: unknown };
type Step = IteratorResult<unknown>;

export function isAsyncIterable(value: object): value is AsyncIterable<unknown> {
  return typeof (value as Partial<Source>)[Symbol.asyncIterator] === "function";
}

export function isAsyncIterator(value: object): value is AsyncIterableIterator<unknown> {
  return isAsyncIterable(value) && typeof (value as Partial<AsyncIterator<unknown>>).next === "function";
}

/**
 * Watches the object itself and not a wrapper of it, so that its class and its other methods stay as they are.
 * It gives `undefined` for one that can be neither changed nor copied.
 */
export function watchIterable(source: Source, watcher: Watcher): object | undefined {
  if (Object.isExtensible(source)) {
    hook(source, watcher);
    return source;
  }
  // An instance of a class may have private fields, which a copy would lack.
  if (Object.getPrototypeOf(source) !== Object.prototype) return undefined;
  const copy = { ...source };
  hook(copy, watcher);
  return Object.freeze(copy);
}

function hook(source: Source, watcher: Watcher): void {
  const reading = new Reading(source, watcher);
  if (isAsyncIterator(source)) {
    const { next, return: exit, throw: raise } = source;
    reading.open(() => ({ next: next.bind(source), return: exit?.bind(source), throw: raise?.bind(source) }));
    replaceMethod(source, "next", reading.next.bind(reading));
    replaceMethod(source, "return", reading.return.bind(reading));
    if (raise) replaceMethod(source, "throw", reading.throw.bind(reading));
    return;
  }
  // Up to version 6, `tee()` of an OpenAI stream goes to `iterator` directly.
  const viaField = source.controller && !Object.hasOwn(source, Symbol.asyncIterator);
  const key = viaField && typeof source.iterator === "function" ? "iterator" : Symbol.asyncIterator;
  const open = source[key] as (...args: unknown[]) => AsyncIterator<unknown>;
  let first: Reading | undefined = reading;
  replaceMethod(source, key, (...args: unknown[]) => {
    const unopened = first;
    first = undefined;
    return unopened ? unopened.open(() => open.apply(source, args)) : open.apply(source, args);
  });
}

/** The first reading of a stream, as an iterator in front of the stream's own. */
class Reading implements AsyncIterableIterator<unknown> {
  /** Held so that the stream is not taken for dropped while only its iterator is in use. */
  readonly #source: Source;
  readonly #signal: AbortSignal | undefined;
  readonly #watcher: Watcher;
  #iterator!: AsyncIterator<unknown>;
  #pendingReads = 0;

  constructor(source: Source, watcher: Watcher) {
    this.#source = source;
    this.#watcher = watcher;
    this.#signal = source.controller?.signal;
    this.#signal?.addEventListener("abort", this.#onAbort);
    cancelIfDropped(source, watcher);
  }

  open(iterate: () => AsyncIterator<unknown>): this {
    this.#iterator = this.#within(iterate);
    return this;
  }

  [Symbol.asyncIterator](): this {
    return this;
  }

  next(value?: unknown): Promise<Step> {
    // A client's stream only parses a response, so entering the context for each chunk would be wasted.
    const step = this.#source.controller ? this.#iterator.next(value) : this.#within(() => this.#iterator.next(value));
    return this.#await(step, this.#onStep);
  }

  return(value?: unknown): Promise<Step> {
    const step = this.#within(() => this.#iterator.return?.(value)) ?? { done: true, value };
    return this.#await(step, (last) => {
      this.#stop().cancel();
      return last;
    });
  }

  throw(error?: unknown): Promise<Step> {
    return this.#await(this.#within(() => this.#iterator.throw?.(error)) ?? Promise.reject(error), this.#onStep);
  }

  #within<Result>(work: () => Result): Result {
    try {
      return this.#watcher.run(work);
    } catch (error) {
      return this.#onError(error);
    }
  }

  #await(step: Step | Promise<Step>, onStep: (step: Step) => Step): Promise<Step> {
    this.#pendingReads++;
    return Promise.resolve(step).then(onStep, this.#onError);
  }

  readonly #onStep = (step: Step): Step => {
    this.#pendingReads--;
    if (!step.done) this.#watcher.chunk(step.value);
    // After an abort, the clients end the stream as if it were complete.
    else if (this.#signal?.aborted) this.#stop().cancel();
    else this.#stop().end();
    return step;
  };

  readonly #onError = (error: unknown): never => {
    this.#stop().fail(error);
    throw error;
  };

  /** The clients also abort on their way out of a failed read, so a read that is under way has the last word. */
  readonly #onAbort = (): void => {
    if (this.#pendingReads === 0) this.#stop().cancel();
  };

  #stop(): Watcher {
    this.#signal?.removeEventListener("abort", this.#onAbort);
    return finished(this.#watcher);
  }
}
