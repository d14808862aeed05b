import { type Context, context } from "@opentelemetry/api";
import { shared } from "#runtime";

/** What LangChain hands down to the code of a node, chain or tool. */
export interface ChildConfig {
  callbacks?: { getParentRunId?(): string | undefined };
  configurable?: { __pregel_abort_signals?: { externalAbortSignal?: AbortSignal } };
}

type Store = { extra?: Record<symbol, ChildConfig | undefined> } | undefined;

interface Storage {
  run<Result>(store: Store, callback: () => Result): Result;
  getStore(): Store;
  enterWith(store: Store): void;
}

// These are global symbols so that all copies of LangChain in a process share one storage.
const STORAGE = Symbol.for("ls:tracing_async_local_storage");
const CONFIG = Symbol.for("lc:child_config");

const slots = globalThis as Record<symbol, Storage | undefined>;
const installed = shared("langchain.storages", () => new WeakSet<Storage>());

/**
 * Callbacks cannot set OpenTelemetry's context, but LangChain enters its storage around the code that it runs.
 * This puts one in front of it that also enters the context which `contextFor` gives, if any.
 */
export function followStorage(contextFor: (config: ChildConfig) => Context | undefined): void {
  const storage = slots[STORAGE];
  if (!storage || installed.has(storage)) return;
  slots[STORAGE] = {
    run(store, callback) {
      const config = store?.extra?.[CONFIG];
      const inside = config && contextFor(config);
      return storage.run(store, inside ? () => context.with(inside, callback) : callback);
    },
    getStore: () => storage.getStore(),
    enterWith: (store) => storage.enterWith(store),
  };
  installed.add(slots[STORAGE]);
}
