import { attempt } from "../report.js";
import { isApiPromise, watchApiPromise } from "./api-promise.js";
import { replaceMethod } from "./members.js";
import { failWith, type Method, type PromiseWatcher, takingOutcome } from "./watcher.js";

type Thenable = PromiseLike<unknown> & Partial<Record<"catch" | "finally", Method>>;

const SUBSCRIBING_METHODS = ["then", "catch", "finally"] as const;

/**
 * Tells `watcher` of a result, now or when it settles, and gives what the application is to get: for a promise, one of
 * the same class and members.
 */
export function endWith<Result>(result: Result, watcher: PromiseWatcher): Result {
  if (!isPromiseLike(result)) return watcher.settle(result) as Result;
  const watched = attempt(() => watchPromise(result, watcher));
  if (!watched) watcher.end();
  return (watched ?? result) as Result;
}

export function isPromiseLike(value: unknown): value is PromiseLike<unknown> {
  return attempt(() => typeof (value as Partial<Thenable> | null | undefined)?.then) === "function";
}

/** Gives `undefined` for one that can be neither changed nor replaced. */
function watchPromise(promise: PromiseLike<unknown>, watcher: PromiseWatcher): object | undefined {
  if (isNative(promise)) return withMembersOf(promise, successorOf(promise, watcher));
  if (!Object.isExtensible(promise)) return undefined;
  return isApiPromise(promise) ? watchApiPromise(promise, watcher) : watchThenable(promise, watcher);
}

/**
 * Listening to a promise counts as handling its rejection. So the listener throws the error again, and the promise that
 * this gives is the one which the process reports, unless the application handles it.
 */
function successorOf(promise: PromiseLike<unknown>, watcher: PromiseWatcher): Promise<unknown> {
  return promise.then(
    (value) => watcher.settle(value),
    (error) => failWith(watcher, error),
  ) as Promise<unknown>;
}

/** Also by name, since a test runner's sandbox has a `Promise` of its own beside Node's. */
function isNative(promise: object): boolean {
  if (promise.constructor === Promise) return true;
  return promise.constructor?.name === "Promise" && Reflect.get(promise, Symbol.toStringTag) === "Promise";
}

/** Such as the `child` on the promise of `execFile`. */
function withMembersOf(original: object, successor: Promise<unknown>): Promise<unknown> {
  const keys = Object.getOwnPropertyNames(original);
  if (keys.length === 0) return successor;
  for (const key of keys) {
    const member = Object.getOwnPropertyDescriptor(original, key) as PropertyDescriptor;
    if (typeof member.value === "function") member.value = takingOutcome(member.value, original, successor);
    Object.defineProperty(successor, key, member);
  }
  return successor;
}

/**
 * A query builder or a tool runner starts its work when `then` is called, and can be used in other ways until then.
 * So this waits for the application's call. Only a subclass that keeps the standard `then` is known to be under way.
 */
function watchThenable(thenable: Thenable, watcher: PromiseWatcher): object {
  const underWay = thenable.then === Promise.prototype.then ? successorOf(thenable, watcher) : undefined;
  const methods = SUBSCRIBING_METHODS.filter((name) => name in thenable);
  const originals = methods.map((name) => [name, Object.getOwnPropertyDescriptor(thenable, name)] as const);

  function subscribe(): Promise<unknown> {
    for (const [name, original] of originals) {
      if (original) Object.defineProperty(thenable, name, original);
      else Reflect.deleteProperty(thenable, name);
    }
    if (underWay) return underWay;
    watcher.idle?.(false);
    // A bare `then` need not return a promise.
    return successorOf(thenable.catch ? thenable : Promise.resolve(thenable), watcher);
  }

  for (const name of methods) {
    const forward: Method = (...args) => (subscribe()[name] as Method)(...args);
    replaceMethod(thenable, name, forward as never);
  }
  if (!underWay) watcher.idle?.(true);
  return thenable;
}
