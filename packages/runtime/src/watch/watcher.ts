export type Method = (...args: unknown[]) => unknown;

/** What a promise or a stream tells of its progress. Only the first ending counts. */
export interface Watcher {
  /** Runs a step of the stream in the context of the work. */
  run<Result>(work: () => Result): Result;
  chunk(chunk: unknown): void;
  end(): void;
  fail(error: unknown): void;
  cancel(): void;
  /** Whether the next move is the application's, which may have dropped the promise or stream. */
  idle?(isIdle: boolean): void;
}

export interface PromiseWatcher extends Watcher {
  /** Takes the promise's value, and gives what the application is to get. */
  settle(value: unknown): unknown;
}

export function failWith(watcher: Watcher, error: unknown): never {
  watcher.fail(error);
  throw error;
}

/** A method on a promise object itself may wait on the original promise. Whoever calls it then handles the rejection. */
export function takingOutcome(method: Method, owner: object, successor: Promise<unknown>): Method {
  return (...args) => {
    Promise.prototype.then.call(successor, undefined, () => {});
    return method.apply(owner, args);
  };
}
