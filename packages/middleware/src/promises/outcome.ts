import type { Watcher } from "../streams/watcher.js";

/** What a promise tells of its outcome. */
export interface PromiseWatcher extends Watcher {
  /** Takes the promise's value, and gives what the application is to get. */
  settle(value: unknown): unknown;
}

/**
 * Listening to a promise counts as handling its rejection. So the listener throws the error again, and the promise that
 * this gives is the one which the process reports, unless the application handles it or `markHandled` is called.
 */
export function successorOf(promise: PromiseLike<unknown>, watcher: PromiseWatcher): Promise<unknown> {
  return promise.then(
    (value) => watcher.settle(value),
    (error) => failWith(watcher, error),
  ) as Promise<unknown>;
}

export function failWith(watcher: Watcher, error: unknown): never {
  watcher.fail(error);
  throw error;
}

/** For when the application has taken the outcome by another way. */
export function markHandled(promise: Promise<unknown>): void {
  promise.catch(() => {});
}
