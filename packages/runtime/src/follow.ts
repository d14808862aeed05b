import type { Source, TypedSpan } from "./types.js";

type Followed = Pick<TypedSpan, "within" | "fail" | "cancel" | "end">;

export function follow<Item>(span: Followed, source: Source<Item>, signal?: AbortSignal): AsyncIterableIterator<Item> {
  const end = () => {
    signal?.removeEventListener("abort", end);
    span.end();
  };
  const fail = (error: unknown) => {
    span.fail(error);
    end();
  };
  // After an abort the consumer may never ask for another item.
  signal?.addEventListener("abort", end);
  if (signal?.aborted) end();

  const opened = Promise.resolve(source).then((iterable) => span.within(() => iterable[Symbol.asyncIterator]()));
  opened.catch(fail);

  const forward = (method: "next" | "return" | "throw") => async (value?: unknown) => {
    try {
      const iterator = await opened;
      if (method === "return") span.cancel();
      if (method === "throw" && !iterator.throw) {
        await iterator.return?.();
        throw value;
      }
      const result = (await span.within(() => iterator[method]?.(value))) ?? { done: true, value };
      if (result.done) end();
      return result as IteratorResult<Item>;
    } catch (error) {
      fail(error);
      throw error;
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
