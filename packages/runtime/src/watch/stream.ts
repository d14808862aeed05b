import type { Readable } from "node:stream";
import { isAsyncIterable, watchIterable } from "./iterable.js";
import type { Watcher } from "./watcher.js";
import { watchReadable, watchResponse } from "./web.js";

/** What `.stream()` gives in OpenAI's and Anthropic's clients. It reads the response whether or not it is iterated. */
interface HelperStream {
  on(event: string, listener: (chunk: unknown) => void): unknown;
  done(): Promise<void>;
  ended: boolean;
  errored: boolean;
}

/** A streamed run of the OpenAI Agents SDK, which also goes on by itself and can be read in several ways. */
interface StreamedRun {
  completed: Promise<void>;
  cancelled: boolean;
}

/** If `value` is a stream of any kind, reports its progress to `watcher` and gives what to read in its place. */
export function watchStream(value: object, watcher: Watcher): object | undefined {
  if (!isAsyncIterable(value)) return isResponse(value) ? watchResponse(value, watcher) : undefined;
  if (value instanceof ReadableStream) return value.locked ? undefined : watchReadable(value, watcher);
  if ("done" in value && "on" in value && "ended" in value)
    return watchHelper(value as unknown as HelperStream, watcher);
  if ("completed" in value && "toTextStream" in value) return watchRun(value as unknown as StreamedRun, watcher);
  if ("pipe" in value && "readableEnded" in value) endOnClose(value as unknown as Readable, watcher);
  return watchIterable(value, watcher);
}

/** Naming `Response` makes Node load its HTTP client, so the cheap test comes first. */
function isResponse(value: object): value is Response {
  return "bodyUsed" in value && value instanceof Response;
}

function watchHelper(stream: HelperStream, watcher: Watcher): object {
  for (const event of ["chunk", "event", "streamEvent"]) stream.on(event, (chunk) => watcher.chunk(chunk));
  const settle = () => {
    // At once, so that the span has ended by the time that the application has its answer.
    if (!stream.errored) return watcher.end();
    // A listener for errors, or an earlier `done()`, would silence a failure that the application leaves unhandled.
    stream.done().catch((error) => watcher.fail(error));
  };
  if (stream.ended) settle();
  else stream.on("end", settle);
  return stream;
}

function watchRun(run: StreamedRun, watcher: Watcher): object {
  run.completed.then(
    () => (run.cancelled ? watcher.cancel() : watcher.end()),
    (error) => watcher.fail(error),
  );
  return run;
}

/** A stream that is piped is never iterated. */
function endOnClose(stream: Readable, watcher: Watcher): void {
  stream.once("close", () => {
    if (stream.readableEnded) watcher.end();
    else if (stream.errored) watcher.fail(stream.errored);
    else watcher.cancel();
  });
}
