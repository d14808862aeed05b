import type { Source, TypedSpan } from "./typed-span.js";

export function rethrow(span: TypedSpan, error: unknown): never {
  span.fail(error);
  span.end();
  throw error;
}

/** Runs each step of the source within the span, so that its context holds there and never reaches the consumer. */
export function follow<Item>(span: TypedSpan, source: Source<Item>): AsyncIterableIterator<Item> {
  const opened = Promise.resolve(source)
    .then((iterable) => span.within(() => iterable[Symbol.asyncIterator]()))
    .catch((error) => rethrow(span, error));
  // The consumer gets that error with its first step.
  opened.catch(() => {});

  const forward = (method: "next" | "return" | "throw") => async (value?: unknown) => {
    try {
      const iterator = await opened;
      if (method === "return") span.cancel();
      // A source that cannot take an error is closed instead, and the error thrown here.
      const result = await span.within(() => (iterator[method] ?? iterator.return)?.call(iterator, value));
      if (method === "throw" && !iterator.throw) throw value;
      if (!result || result.done) span.end();
      return (result ?? { done: true, value }) as IteratorResult<Item>;
    } catch (error) {
      return rethrow(span, error);
    }
  };
  return {
    next: forward("next"),
    return: forward("return"),
    throw: forward("throw"),
    [Symbol.asyncIterator]() {
      return this;
    },
  };
}
