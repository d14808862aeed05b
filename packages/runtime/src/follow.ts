import type { BuiltSpan } from "./span.js";
import type { Source } from "./types.js";

export function follow<Item>(span: BuiltSpan, source: Source<Item>, signal?: AbortSignal): AsyncIterableIterator<Item> {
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
      const result = (await span.within(() => (iterator[method] ?? iterator.return)?.call(iterator, value))) ?? {
        done: true,
        value,
      };
      if (method === "throw" && !iterator.throw) throw value;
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
