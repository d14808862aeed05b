// Hosts such as Bun and Workers read a web stream through its internal slots, where no hook sees them. So a plain
// stream or response is replaced by an equal one in front of it. One that a new object could not equal, since it has
// a class or members of its own, stays the same object and has its methods hooked.
import { replaceMethod } from "../members.js";
import { watchIterable } from "./iterable.js";
import { cancelIfDropped, finished, type Watcher } from "./watcher.js";

type Reader = ReadableStreamDefaultReader<unknown>;
type Controller = ReadableStreamDefaultController<unknown> & Partial<Pick<ReadableByteStreamController, "byobRequest">>;

export function watchReadable(source: ReadableStream, watcher: Watcher): ReadableStream {
  const front = relay(source, () => watchReader(source.getReader(), watcher));
  if (!canStandIn(front, source)) return watchInPlace(source, watcher);
  cancelIfDropped(front, watcher);
  return front;
}

/** A response with no body to read gives `undefined`. */
export function watchResponse(response: Response, watcher: Watcher): Response | undefined {
  const { body } = response;
  if (!body || body.locked || response.bodyUsed) return undefined;
  const front = relay(body, () => watchReader(body.getReader(), watcher));
  const copy = withOriginOf(response, new Response(front, response));
  if (!canStandIn(copy, response)) {
    watchInPlace(body, watcher);
    return response;
  }
  cancelIfDropped(front, watcher);
  return copy;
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
      const readsUnseen = source.locked && readers === readersBefore;
      return readsUnseen ? (watchIterable(iterator, watcher) as typeof iterator) : iterator;
    });
  }
  cancelIfDropped(source, watcher);
  return source;
}

function watchReader(reader: Reader, watcher: Watcher): Reader {
  const { read, cancel } = reader;
  let cancelled = false;
  const onStep = (step: Awaited<ReturnType<Reader["read"]>>) => {
    if (cancelled) return step;
    if (step.done) finished(watcher).end();
    else watcher.chunk(step.value);
    return step;
  };
  const onError = (error: unknown) => {
    finished(watcher).fail(error);
    throw error;
  };
  replaceMethod(reader, "read", (...args) => watcher.run(() => read.apply(reader, args)).then(onStep, onError));
  replaceMethod(reader, "cancel", (reason) => {
    cancelled = true;
    return cancelling(watcher, () => cancel.call(reader, reason));
  });
  return reader;
}

function cancelling(watcher: Watcher, cancel: () => Promise<void>): Promise<void> {
  const done = watcher.run(cancel);
  finished(watcher).cancel();
  return done;
}

/** A stream of what `source` gives. It takes a reader only when it is used, in case the application reads `source`. */
function relay(source: ReadableStream, getReader: () => Reader): ReadableStream {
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
  return new ReadableStream({ type, pull, cancel } as object, { highWaterMark: 0 });
}

function carriesBytes(stream: ReadableStream): boolean {
  try {
    stream.getReader({ mode: "byob" }).releaseLock();
    return true;
  } catch {
    return false;
  }
}
