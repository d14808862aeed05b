import { type Context, context, createTraceState, propagation, trace } from "@opentelemetry/api";
import { formatTraceparent, parseTraceparent } from "#runtime/envelopes";

// The application's propagator decides what leaves the process. Without one the trace still holds together.

/** The keys that carry a context to another process: `traceparent`, `tracestate` and `baggage`, by default. */
export function carrierFor(outgoing: Context): Record<string, string> {
  const carrier: Record<string, string> = {};
  const span = trace.getSpanContext(outgoing);
  const traceparent = span && formatTraceparent(span);
  const tracestate = span?.traceState?.serialize();
  if (traceparent) carrier.traceparent = traceparent;
  if (tracestate) carrier.tracestate = tracestate;
  propagation.inject(outgoing, carrier);
  return carrier;
}

/** The context in which a message arrived, with the sender's span as the parent if `received` names one. */
export function contextFrom(received: unknown, arrival = context.active()): Context {
  const texts = Object.entries(received ?? {}).filter(([, value]) => typeof value === "string");
  const carrier: Record<string, string> = Object.fromEntries(texts);
  const sender = parseTraceparent(carrier.traceparent);
  const traceState = carrier.tracestate ? createTraceState(carrier.tracestate) : undefined;
  return propagation.extract(sender ? trace.setSpanContext(arrival, { ...sender, traceState }) : arrival, carrier);
}
