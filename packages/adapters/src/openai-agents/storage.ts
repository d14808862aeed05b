import { type Context, context } from "@opentelemetry/api";
import { lateBoundContext, settledContext } from "#middleware";
import type { Storage, Store } from "./sdk.js";

/** A storage for the SDK's own tracing context that makes OpenTelemetry's follow the SDK's current span. */
export function createStorage(contextOf: (spanId: string) => Context | undefined): Storage {
  // Not imported, so that a bundler needs no `node:` module.
  const { AsyncLocalStorage } = process.getBuiltinModule("node:async_hooks");
  const stores = new AsyncLocalStorage<Store | undefined>();

  /** Until the scope has a span of its own, the application's context holds. */
  function following(store: Store): Context {
    const outerSpanId = store.span?.spanId;
    const outer = settledContext();
    return lateBoundContext(() => {
      const spanId = store.span?.spanId;
      return (spanId === undefined || spanId === outerSpanId ? undefined : contextOf(spanId)) ?? outer;
    });
  }

  return {
    run: (store, callback) => stores.run(store, () => context.with(following(store), callback)),
    getStore: () => stores.getStore(),
    enterWith: (store) => stores.enterWith(store),
  };
}
