import { replaceMethod } from "./members.js";
import { failWith, type Watcher } from "./watcher.js";

/** The streams of OpenAI's and Anthropic's clients have these two. */
type ClientStream = AsyncIterable<unknown> & { controller?: Partial<AbortController>; iterator?: unknown };
type Step = IteratorResult<unknown>;

export function isAsyncIterable(value: object): value is AsyncIterable<unknown> {
  return typeof (value as Partial<ClientStream>)[Symbol.asyncIterator] === "function";
}

export function isAsyncIterator(value: object): value is AsyncIterableIterator<unknown> {
  return isAsyncIterable(value) && typeof (value as Partial<AsyncIterator<unknown>>).next === "function";
}

/**
 * Watches the object itself and not a wrapper of it, so that its class and its other methods stay as they are.
 * It gives `undefined` for one that can be neither changed nor copied.
 */
export function watchIterable(source: ClientStream, watcher: Watcher): object | undefined {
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

function hook(source: ClientStream, watcher: Watcher): void {
  const watch = iteratorWatcher(watcher, source.controller?.signal);
  if (isAsyncIterator(source)) {
    const { next, return: exit, throw: raise } = source;
    const watched = watch(() => ({ next: next.bind(source), return: exit?.bind(source), throw: raise?.bind(source) }));
    replaceMethod(source, "next", watched.next);
    replaceMethod(source, "return", watched.return);
    if (raise) replaceMethod(source, "throw", watched.throw);
    return;
  }
  // Up to version 6, `tee()` of an OpenAI stream goes to `iterator` directly.
  const viaField = source.controller && !Object.hasOwn(source, Symbol.asyncIterator);
  const key = viaField && typeof source.iterator === "function" ? "iterator" : Symbol.asyncIterator;
  const open = source[key] as (...args: unknown[]) => AsyncIterator<unknown>;
  let readings = 0;
  replaceMethod(source, key, (...args: unknown[]) =>
    readings++ === 0 ? watch(() => open.apply(source, args)) : open.apply(source, args),
  );
}

/**
 * Gives the function that opens a stream's iterator and puts a watched one in front of it. `signal` is that of a model
 * client's stream, which may be aborted before it is opened.
 */
export function iteratorWatcher(watcher: Watcher, signal?: AbortSignal) {
  let pendingReads = 0;
  // The clients also abort on their way out of a failed read, so a read that is under way has the last word.
  signal?.addEventListener("abort", () => pendingReads === 0 && watcher.cancel());
  watcher.idle?.(true);

  const onError = (error: unknown) => failWith(watcher, error);

  function within<Result>(work: () => Result): Result {
    try {
      return watcher.run(work);
    } catch (error) {
      return onError(error);
    }
  }

  function onStep(step: Step): Step {
    pendingReads--;
    watcher.idle?.(pendingReads === 0);
    if (!step.done) watcher.chunk(step.value);
    // After an abort, the clients end the stream as if it were complete.
    else if (signal?.aborted) watcher.cancel();
    else watcher.end();
    return step;
  }

  function onExit(step: Step): Step {
    watcher.cancel();
    return step;
  }

  function read(step: () => Step | Promise<Step>, then = onStep): Promise<Step> {
    // Counted first, since a step can fail and abort before it returns.
    pendingReads++;
    watcher.idle?.(false);
    // A client's stream only parses a response, so entering the context for each chunk would be wasted.
    return Promise.resolve(signal ? step() : within(step)).then(then, onError);
  }

  return (open: () => AsyncIterator<unknown>): Required<AsyncIterableIterator<unknown>> => {
    const iterator = within(open);
    const advance = () => iterator.next(undefined);
    return {
      next: (value) => read(value === undefined ? advance : () => iterator.next(value)),
      return: (value) => read(() => iterator.return?.(value) ?? { done: true, value }, onExit),
      // A source that cannot take an error is closed instead.
      throw: (error) =>
        read(() => iterator.throw?.(error) ?? Promise.resolve(iterator.return?.()).then(() => onError(error))),
      [Symbol.asyncIterator]() {
        return this;
      },
    };
  };
}
