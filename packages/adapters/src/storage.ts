import { type Context, context } from "@opentelemetry/api";

/** The part of `AsyncLocalStorage` through which a library keeps a context of its own. */
export interface Storage<Store> {
  run<Result>(store: Store, callback: () => Result): Result;
  getStore(): Store | undefined;
  enterWith(store: Store): void;
}

/** Hooks that only observe cannot make a span active. This storage enters the context for each scope of the library. */
export function enteringContext<Store>(storage: Storage<Store>, contextFor: (store: Store) => Context): Storage<Store> {
  return {
    run: (store, callback) => storage.run(store, () => context.with(contextFor(store), callback)),
    getStore: () => storage.getStore(),
    enterWith: (store) => storage.enterWith(store),
  };
}
