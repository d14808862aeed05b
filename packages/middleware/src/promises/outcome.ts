import type { Watcher } from "../streams/watcher.js";

export type Method = (...args: unknown[]) => unknown;

/** What a promise tells of its outcome. */
export interface PromiseWatcher extends Watcher {
  /** Takes the promise's value, and gives what the application is to get. */
  settle(value: unknown): unknown;
}

/**
 * Listening to a promise counts as handling its rejection. So the listener throws the error again, and the promise that
 * this gives is the one which the process reports, unless the application handles it.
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

/** A method on a promise object itself may wait on the original promise. Whoever calls it then handles the rejection. */
export function takingOutcome(method: Method, owner: object, successor: Promise<unknown>): Method {
  return (...args) => {
    Promise.prototype.then.call(successor, undefined, () => {});
    return method.apply(owner, args);
  };
}
