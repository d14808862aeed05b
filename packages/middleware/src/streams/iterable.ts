import { cancelIfDropped, type Watcher } from "./watcher.js";

/** The streams of OpenAI's and Anthropic's clients have these two. */
type Source = AsyncIterable<unknown> & { controller?: Partial<AbortController>; iterator?: unknown };
type Step = IteratorResult<unknown>;

export function isAsyncIterable(value: object): value is AsyncIterable<unknown> {
  return typeof (value as Partial<Source>)[Symbol.asyncIterator] === "function";
}

export function isAsyncIterator(value: object): value is AsyncIterableIterator<unknown> {
  return isAsyncIterable(value) && typeof (value as Partial<AsyncIterator<unknown>>).next === "function";
}

function override(target: object, key: PropertyKey, value: unknown): void {
  Object.defineProperty(target, key, { value, writable: true, configurable: true });
}

/** Watches the object itself and not a wrapper of it, so that its class and its other methods stay as they are. */
export function watchIterable(source: Source, watcher: Watcher): object {
  const reading = new Reading(source, watcher);
  if (isAsyncIterator(source)) return reading.watch(source);
  // Up to version 6, `tee()` of an OpenAI stream goes to `iterator` directly.
  const viaField = source.controller && !Object.hasOwn(source, Symbol.asyncIterator);
  const key = viaField && typeof source.iterator === "function" ? "iterator" : Symbol.asyncIterator;
  const open = source[key] as () => AsyncIterator<unknown>;
  const watched = Object.isExtensible(source) ? source : Object.create(source);
  override(watched, key, () => {
    override(watched, key, open);
    return reading.watch(reading.call(() => open.call(source)));
  });
  return watched;
}

class Reading {
  readonly #source: Source;
  readonly #watcher: Watcher;
  readonly #release: () => void;
  #pendingReads = 0;

  constructor(source: Source, watcher: Watcher) {
    this.#source = source;
    this.#watcher = watcher;
    const signal = source.controller?.signal;
    const withdraw = cancelIfDropped(source, watcher);
    this.#release = () => {
      withdraw();
      signal?.removeEventListener("abort", this.#onAbort);
    };
    signal?.addEventListener("abort", this.#onAbort);
  }

  /** The clients also abort on their way out of a failed read, so a read that is under way has the last word. */
  readonly #onAbort = () => {
    if (this.#pendingReads === 0) this.#stop("cancel");
  };

  readonly #onStep = (step: Step): Step => {
    this.#pendingReads--;
    if (!step.done) this.#watcher.chunk(step.value);
    // After an abort, those clients end the stream as if it were complete.
    else this.#stop(this.#source.controller?.signal?.aborted ? "cancel" : "end");
    return step;
  };

  readonly #onError = (error: unknown): never => {
    this.#release();
    this.#watcher.fail(error);
    throw error;
  };

  #stop(how: "end" | "cancel"): void {
    this.#release();
    this.#watcher[how]();
  }

  call<Result>(work: () => Result): Result {
    try {
      return this.#watcher.run(work);
    } catch (error) {
      return this.#onError(error);
    }
  }

  #read(step: Step | Promise<Step>, onStep: (step: Step) => Step): Promise<Step> {
    this.#pendingReads++;
    return Promise.resolve(step).then(onStep, this.#onError);
  }

  watch(iterator: AsyncIterator<unknown>): AsyncIterator<unknown> {
    const { next, return: exit, throw: raise } = iterator;
    const watched = Object.isExtensible(iterator) ? iterator : Object.create(iterator);
    const onExit = (step: Step) => {
      this.#stop("cancel");
      return step;
    };
    const advance = (method: typeof next) => (value: unknown) =>
      this.#read(
        this.call(() => method.call(iterator, value)),
        this.#onStep,
      );
    // A client's stream only parses a response, so entering the context for each chunk would be wasted.
    const parse = (value: unknown) => this.#read(next.call(iterator, value), this.#onStep);
    override(watched, "next", this.#source.controller ? parse : advance(next));
    override(watched, "return", (value: unknown) =>
      this.#read(exit ? this.call(() => exit.call(iterator, value)) : { done: true, value }, onExit),
    );
    if (raise) override(watched, "throw", advance(raise));
    return watched;
  }
}
