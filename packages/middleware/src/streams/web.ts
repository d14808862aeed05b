import { cancelIfDropped, finished, type Watcher } from "./watcher.js";

type Controller = ReadableStreamDefaultController<unknown> & Partial<Pick<ReadableByteStreamController, "byobRequest">>;

/** Web streams are read through internal slots, so the only way to watch one is to put another in front of it. */
export function watchReadable<Chunk>(source: ReadableStream<Chunk>, watcher: Watcher): ReadableStream<Chunk> {
  const type = carriesBytes(source) ? "bytes" : undefined;
  // Locked only once it is read, in case the application reads the original instead.
  let reader: ReadableStreamDefaultReader<Chunk> | undefined;
  const read = async () => {
    reader ??= source.getReader();
    return reader.read();
  };
  let cancelled = false;

  async function pull(controller: Controller): Promise<void> {
    const step = await watcher.run(read).catch((error) => {
      finished(watcher).fail(error);
      throw error;
    });
    if (cancelled) return;
    if (!step.done) {
      watcher.chunk(step.value);
      return controller.enqueue(step.value);
    }
    finished(watcher).end();
    controller.close();
    controller.byobRequest?.respond(0);
  }

  function cancel(reason: unknown): Promise<void> {
    cancelled = true;
    const cancelling = watcher.run(() => (reader ?? source).cancel(reason));
    finished(watcher).cancel();
    return cancelling;
  }

  // With no queue of its own, it reads the source only as fast as it is read.
  const watched = new ReadableStream<Chunk>({ type, pull, cancel } as object, { highWaterMark: 0 });
  cancelIfDropped(watched, watcher);
  return watched;
}

function carriesBytes(stream: ReadableStream): boolean {
  try {
    stream.getReader({ mode: "byob" }).releaseLock();
    return true;
  } catch {
    return false;
  }
}

/** A response like this one, whose body is watched. One with no body to read gives `undefined`. */
export function watchResponse(response: Response, watcher: Watcher): Response | undefined {
  const { body, url, redirected, type } = response;
  if (!body || body.locked || response.bodyUsed) return undefined;
  const watched = new Response(watchReadable(body, watcher), response);
  // The constructor has no way to pass these on.
  return Object.defineProperties(watched, {
    url: { value: url },
    redirected: { value: redirected },
    type: { value: type },
  });
}
