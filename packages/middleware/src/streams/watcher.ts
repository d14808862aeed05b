/** What a stream tells of its progress. */
export interface Watcher {
  run<Result>(work: () => Result): Result;
  chunk(chunk: unknown): void;
  end(): void;
  fail(error: unknown): void;
  cancel(): void;
}

const dropped = /* @__PURE__ */ new FinalizationRegistry<Watcher>((watcher) => watcher.cancel());
/** Whatever has been registered outlives the quick collections, so streams wait here in case they finish soon. */
const young = new Map<Watcher, object>();
let aging: ReturnType<typeof setTimeout> | undefined;

function age(): void {
  aging = undefined;
  for (const [watcher, stream] of young) dropped.register(stream, watcher, watcher);
  young.clear();
}

/** A stream that is dropped before its end gives no sign, so its watcher is cancelled when the stream is collected. */
export function cancelIfDropped(stream: object, watcher: Watcher): void {
  young.set(watcher, stream);
  if (aging) return;
  aging = setTimeout(age, 100);
  aging.unref?.();
}

/** Withdraws `cancelIfDropped`, and gives the watcher for the caller to tell how the stream ended. */
export function finished(watcher: Watcher): Watcher {
  if (!young.delete(watcher)) dropped.unregister(watcher);
  return watcher;
}
