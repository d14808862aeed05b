import { type Context, context } from "@opentelemetry/api";
import type { Storage, Store } from "./sdk.js";

type ContextOfSpan = (spanId: string) => Context | undefined;

/**
 * A processor only observes, so it cannot make a span active. This storage for the SDK's own tracing context can:
 * wherever the SDK enters a scope, OpenTelemetry enters one that follows the SDK's current span.
 */
export function createStorage(contextOf: ContextOfSpan): Storage {
  // Not imported, so that a bundler needs no `node:` module.
  const { AsyncLocalStorage } = process.getBuiltinModule("node:async_hooks");
  const stores = new AsyncLocalStorage<Store | undefined>();
  return {
    run: (store, callback) => stores.run(store, () => context.with(new FollowingContext(store, contextOf), callback)),
    getStore: () => stores.getStore(),
    enterWith: (store) => stores.enterWith(store),
  };
}

/** The active context as it is now, no longer following the SDK. */
export function settledContext(): Context {
  const active = context.active();
  return active instanceof FollowingContext ? active.current : active;
}

class FollowingContext implements Context {
  readonly #outer = settledContext();
  readonly #outerSpanId: string | undefined;
  readonly #store: Store;
  readonly #contextOf: ContextOfSpan;

  constructor(store: Store, contextOf: ContextOfSpan) {
    this.#store = store;
    this.#outerSpanId = store.span?.spanId;
    this.#contextOf = contextOf;
  }

  /** Until the scope has a span of its own, the application's context holds. */
  get current(): Context {
    const spanId = this.#store.span?.spanId;
    return (spanId !== undefined && spanId !== this.#outerSpanId && this.#contextOf(spanId)) || this.#outer;
  }

  getValue(key: symbol): unknown {
    return this.current.getValue(key);
  }

  setValue(key: symbol, value: unknown): Context {
    return this.current.setValue(key, value);
  }

  deleteValue(key: symbol): Context {
    return this.current.deleteValue(key);
  }
}
