/** What a stream tells of its progress. */
export interface Watcher {
  run<Result>(work: () => Result): Result;
  chunk(chunk: unknown): void;
  end(): void;
  fail(error: unknown): void;
  cancel(): void;
}

const abandoned = /* @__PURE__ */ new FinalizationRegistry<Watcher>((watcher) => watcher.cancel());

/**
 * A stream that is dropped before its end gives no sign, so its watcher is cancelled when the stream is collected.
 * Gives the function that withdraws this, which lets a finished stream die young.
 */
export function cancelIfDropped(stream: object, watcher: Watcher): () => void {
  abandoned.register(stream, watcher, watcher);
  return () => abandoned.unregister(watcher);
}
