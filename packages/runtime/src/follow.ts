import type { Source, TypedSpan } from "./typed-span.js";
import { iteratorWatcher } from "./watch/iterable.js";
import { failWith, type PromiseWatcher } from "./watch/watcher.js";

/** Ends `span` with the promise or stream that it is told of. */
export function watcherOf(span: TypedSpan): PromiseWatcher {
  function end(value?: unknown): unknown {
    span.end();
    return value;
  }
  return {
    run: (work) => span.within(work),
    chunk() {},
    settle: end,
    end,
    fail: (error) => end(span.fail(error)),
    cancel: () => end(span.cancel()),
  };
}

/** Runs each step of the source within the span, so that its context holds there and never reaches the consumer. */
export function follow<Item>(span: TypedSpan, source: Source<Item>): AsyncIterableIterator<Item> {
  const watcher = watcherOf(span);
  const opened = Promise.resolve(source)
    .then((items) => iteratorWatcher(watcher)(() => items[Symbol.asyncIterator]()))
    .catch((error) => failWith(watcher, error));
  // The consumer gets that error with its first step.
  opened.catch(() => {});
  const forward = (method: "next" | "return" | "throw") => async (value?: unknown) =>
    (await opened)[method](value) as Promise<IteratorResult<Item>>;
  return {
    next: forward("next"),
    return: forward("return"),
    throw: forward("throw"),
    [Symbol.asyncIterator]() {
      return this;
    },
  };
}
