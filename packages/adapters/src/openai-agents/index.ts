import { MIDDLEWARE_OPTIONS, type MiddlewareOptions, TelemetryMiddleware } from "#middleware";
import { attempt, knownOptions, warnOnce } from "#runtime";
import { enteringContext } from "../storage.js";
import { Bridge } from "./bridge.js";
import type { AgentsSdk, Processor, Store } from "./sdk.js";

export interface OpenAIAgentsOptions extends MiddlewareOptions {
  /** Keeps the SDK's other processors. One of them is its exporter, which sends traces with their content to OpenAI. */
  keepProcessors?: boolean | undefined;
}

/**
 * Traces every run of the OpenAI Agents SDK, given as `import * as agents from "@openai/agents"`.
 * It replaces the SDK's exporter, so that no trace goes to OpenAI. Call it once, before any run.
 */
export function traceOpenAIAgents(sdk: AgentsSdk, given: OpenAIAgentsOptions = {}): void {
  const { keepProcessors, ...options } = knownOptions(given, { ...MIDDLEWARE_OPTIONS, keepProcessors: true });
  if (typeof sdk.setTracingContextStorage !== "function") {
    warnOnce(
      "This version of @openai/agents has no setTracingContextStorage, so a tool's own spans will not nest under it.",
    );
  }
  const bridge = new Bridge(new TelemetryMiddleware(options), () => sdk.getCurrentTrace()?.groupId ?? undefined);
  const ignore = async () => {};
  const processor: Processor = {
    onSpanStart: async (span) => attempt(() => bridge.start(span)),
    onSpanEnd: async (span) => attempt(() => bridge.end(span)),
    onTraceStart: ignore,
    onTraceEnd: ignore,
    shutdown: ignore,
    forceFlush: ignore,
  };
  attempt(() => {
    // Not imported, so that a bundler needs no `node:` module.
    const { AsyncLocalStorage } = process.getBuiltinModule("node:async_hooks");
    sdk.setTracingContextStorage(enteringContext(new AsyncLocalStorage<Store>(), (store) => bridge.contextFor(store)));
  });
  if (keepProcessors) {
    sdk.addTraceProcessor(processor);
    return;
  }
  sdk.setTraceProcessors([processor]);
  // The SDK switches itself off under test, to keep traces from the exporter that is now gone.
  sdk.setTracingDisabled(false);
}
