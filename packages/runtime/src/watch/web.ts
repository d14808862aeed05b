// Hosts such as Bun and Workers read a web stream through its internal slots, where no hook sees them. So a plain
// stream or response is replaced by an equal one in front of it. One that a new object could not equal, since it has
// a class or members of its own, stays the same object and has its methods hooked.

import { watchIterable } from "./iterable.js";
import { replaceMethod } from "./members.js";
import { failWith, type Watcher } from "./watcher.js";

type Reader = ReadableStreamDefaultReader<unknown>;
type Controller = ReadableStreamDefaultController<unknown> & Partial<Pick<ReadableByteStreamController, "byobRequest">>;

export function watchReadable(source: ReadableStream, watcher: Watcher): ReadableStream {
  const front = relay(source, () => watchReader(source.getReader(), watcher));
  watcher.idle?.(true);
  return canStandIn(front, source) ? front : watchInPlace(source, watcher);
}

/** Gives a stream of what `source` gives, and reads `source` to its end whether or not anyone reads that. */
export function readAhead(source: ReadableStream, watcher: Watcher): ReadableStream {
  return relay(source, () => watchReader(source.getReader(), watcher), Number.POSITIVE_INFINITY);
}

/** A response with no body to read gives `undefined`. */
export function watchResponse(response: Response, watcher: Watcher): Response | undefined {
  const { body } = response;
  if (!body || body.locked || response.bodyUsed) return undefined;
  const front = relay(body, () => watchReader(body.getReader(), watcher));
  const copy = withOriginOf(response, new Response(front, response));
  watcher.idle?.(true);
  if (canStandIn(copy, response)) return copy;
  watchInPlace(body, watcher);
  return response;
}

function canStandIn(copy: object, original: object): boolean {
  return (
    copy.constructor === original.constructor && Reflect.ownKeys(original).every((key) => Object.hasOwn(copy, key))
  );
}

/** The constructor has no way to pass on where a fetched response came from. */
function withOriginOf(original: Response, copy: Response): Response {
  const { url, redirected, type } = original;
  if (!url) return copy;
  replaceMethod(copy, "clone", () => withOriginOf(original, Response.prototype.clone.call(copy)));
  return Object.defineProperties(copy, {
    url: { value: url },
    redirected: { value: redirected },
    type: { value: type },
  });
}

function watchInPlace(source: ReadableStream, watcher: Watcher): ReadableStream {
  const { getReader, cancel } = source;
  let readers = 0;
  replaceMethod(source, "getReader", ((...args: []) => {
    const reader = watchReader(getReader.apply(source, args) as Reader, watcher);
    readers++;
    return reader;
  }) as never);
  replaceMethod(source, "cancel", (reason) => cancelling(watcher, () => cancel.call(source, reason)));

  // The standard methods do not go through `getReader`, so they are called on a stream that does.
  for (const name of ["pipeTo", "pipeThrough", "tee"] as const) {
    const method = source[name] as (...args: unknown[]) => never;
    if (method !== ReadableStream.prototype[name]) continue;
    replaceMethod(source, name, (...args: unknown[]) => {
      if (source.locked) return method.apply(source, args);
      let reader: Reader;
      const front = relay(source, () => reader);
      reader = source.getReader();
      return method.apply(front, args);
    });
  }
  for (const name of ["values", Symbol.asyncIterator] as const) {
    const iterate = source[name];
    replaceMethod(source, name, (...args: []) => {
      const readersBefore = readers;
      const iterator = iterate.apply(source, args);
      if (!source.locked || readers > readersBefore) return iterator;
      readers++;
      return watchIterable(iterator, watcher) as typeof iterator;
    });
  }
  // A subclass or a host can read past all of these hooks. Node's `finished` sees the end without taking a reader.
  const streams = globalThis.process?.getBuiltinModule?.("node:stream");
  streams?.finished(source as never, (error) => readers === 0 && (error ? watcher.fail(error) : watcher.end()));
  return source;
}

function watchReader(reader: Reader, watcher: Watcher): Reader {
  const { read, cancel } = reader;
  let cancelled = false;
  const onStep = (step: Awaited<ReturnType<Reader["read"]>>) => {
    if (cancelled) return step;
    watcher.idle?.(true);
    if (step.done) watcher.end();
    else watcher.chunk(step.value);
    return step;
  };
  const onError = (error: unknown) => failWith(watcher, error);
  replaceMethod(reader, "read", (...args) => {
    watcher.idle?.(false);
    return watcher.run(() => read.apply(reader, args)).then(onStep, onError);
  });
  replaceMethod(reader, "cancel", (reason) => {
    cancelled = true;
    return cancelling(watcher, () => cancel.call(reader, reason));
  });
  return reader;
}

function cancelling(watcher: Watcher, cancel: () => Promise<void>): Promise<void> {
  const done = watcher.run(cancel);
  watcher.cancel();
  return done;
}

/** A stream of what `source` gives. It takes a reader only when it is used, in case the application reads `source`. */
function relay(source: ReadableStream, getReader: () => Reader, highWaterMark = 0): ReadableStream {
  let reader: Reader | undefined;
  let cancelled = false;

  async function pull(controller: Controller): Promise<void> {
    reader ??= getReader();
    const step = await reader.read();
    if (cancelled) return;
    if (!step.done) return controller.enqueue(step.value);
    controller.close();
    controller.byobRequest?.respond(0);
  }

  function cancel(reason: unknown): Promise<void> {
    cancelled = true;
    reader ??= getReader();
    return reader.cancel(reason);
  }

  const type = carriesBytes(source) ? "bytes" : undefined;
  // With no queue of its own, it reads the source only as fast as it is read.
  return new ReadableStream({ type, pull, cancel } as object, { highWaterMark });
}

function carriesBytes(stream: ReadableStream): boolean {
  try {
    stream.getReader({ mode: "byob" }).releaseLock();
    return true;
  } catch {
    return false;
  }
}
