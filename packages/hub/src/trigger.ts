import { type SpanContext, trace } from "@opentelemetry/api";

/** The span that led to this callback. A hub span links to it, and is never its child, so that traces stay bounded. */
export function trigger(): SpanContext | undefined {
  return trace.getActiveSpan()?.spanContext();
}
