import type { StreamSource, TypedSpan } from "./typed-span.js";
import { iteratorWatcher } from "./watch/iterable.js";
import { endWith, isPromiseLike } from "./watch/promise.js";
import { failWith, type PromiseWatcher } from "./watch/watcher.js";

/** Ends `span`, by way of `finish`, with the promise or stream that it is told of. */
export function watcherOf(span: TypedSpan, finish = () => span.end()): PromiseWatcher {
  function end(value?: unknown): unknown {
    finish();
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

/** Runs `work` within the span. A throw ends the span. */
export function call<Result>(span: TypedSpan, work: () => Result, finish?: () => void): Result {
  try {
    return span.within(work);
  } catch (error) {
    return failWith(watcherOf(span, finish), error);
  }
}

/** Runs `work` within the span, and ends that when it has returned, thrown or settled. */
export function runToEnd<Result>(span: TypedSpan, work: () => Result, finish?: () => void): Result {
  const result = call(span, work, finish);
  if (isPromiseLike(result)) return endWith(result, watcherOf(span, finish));
  if (finish) finish();
  else span.end();
  return result;
}

/** Runs each step of the source within the span, so that its context holds there and never reaches the consumer. */
export function follow<Item>(span: TypedSpan, source: StreamSource<Item>): AsyncIterableIterator<Item> {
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
