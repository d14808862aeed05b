import { type Context, context } from "@opentelemetry/api";
import { shared, warnOnce } from "#runtime";
import { enteringContext, type Storage } from "../storage.js";

/** What LangChain hands down to the code of a node, chain or tool. */
export interface ChildConfig {
  callbacks?: { getParentRunId?(): string | undefined };
  configurable?: { __pregel_abort_signals?: { externalAbortSignal?: AbortSignal } };
}

type Store = { extra?: Record<symbol, ChildConfig | undefined> } | undefined;

// These are global symbols so that all copies of LangChain in a process share one storage.
const STORAGE = Symbol.for("ls:tracing_async_local_storage");
const CONFIG = Symbol.for("lc:child_config");

const slots = globalThis as Record<symbol, Storage<Store> | undefined>;
const installed = shared("langchain.storages", () => new WeakSet<object>());

/** LangGraph sets the storage up, which `@langchain/core` alone does not. */
export function expectStorage(): void {
  if (!slots[STORAGE]) warnOnce("This LangGraph has no global storage, so a tool's own spans will not nest under it.");
}

/** LangChain enters its storage around the code of each node, chain and tool. */
export function followStorage(contextFor: (config: ChildConfig) => Context | undefined): void {
  const storage = slots[STORAGE];
  if (!storage || installed.has(storage)) return;
  slots[STORAGE] = enteringContext(storage, (store) => contextFor(store?.extra?.[CONFIG] ?? {}) ?? context.active());
  installed.add(slots[STORAGE]);
}
