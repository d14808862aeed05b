import type { Tracer } from "@opentelemetry/api";
import { api } from "./api.js";
import type { Limited } from "./constants.js";
import type { SpanDefinition } from "./definitions.js";
import { type Plan, SCOPE_NAME } from "./plan.js";

export type SpanPlan = Plan<SpanDefinition> & { tracer?: Tracer & Limited };

/** Nothing until a provider is registered, and that provider's tracer from then on. */
export function tracerOf(plan: SpanPlan): SpanPlan["tracer"] {
  if (!plan.tracer) {
    const provider = plan.telemetry.options.tracerProvider ?? api.trace.getTracerProvider();
    const tracer = provider.getTracer(SCOPE_NAME, undefined, { schemaUrl: plan.schemaUrl });
    if (!(tracer instanceof api.ProxyTracer)) plan.tracer = tracer;
  }
  return plan.tracer;
}
