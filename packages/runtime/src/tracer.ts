import { context, ProxyTracer, type Tracer, trace } from "@opentelemetry/api";
import type { Limited } from "./content/gate.js";
import type { SpanDefinition } from "./definitions.js";
import { type Plan, SCOPE_NAME } from "./plan.js";
import { warnOnce } from "./report.js";
import { SCOPE } from "./scope.js";

export interface SpanPlan extends Plan<SpanDefinition> {
  /** The kind to write unless told otherwise, as the newest version has it. */
  kind: number;
  kinds: number[];
  /** The plans of its events, by name, as they are first needed. */
  events: Map<unknown, Plan>;
  tracer?: Tracer & Limited;
  contextChecked?: boolean;
}

/** Nothing until a provider is registered, and that provider's tracer from then on. */
export function tracerOf(plan: SpanPlan): SpanPlan["tracer"] {
  if (plan.tracer) return plan.tracer;
  const provider = plan.telemetry.options.tracerProvider ?? trace.getTracerProvider();
  const tracer = provider.getTracer(SCOPE_NAME, undefined, { schemaUrl: plan.schemaUrl });
  if (!(tracer instanceof ProxyTracer)) plan.tracer = tracer;
  return plan.tracer;
}

export function checkContextManager(plan: SpanPlan): void {
  plan.contextChecked = true;
  const probe = context.active().setValue(SCOPE, {});
  if (context.with(probe, () => context.active() !== probe)) {
    warnOnce(
      "No OpenTelemetry context manager is set, so traces will be flat. Start NodeSDK or call provider.register().",
    );
  }
}
