import type { SpanContext } from "@opentelemetry/api";
import { formatTraceparent } from "#runtime/envelopes";
import type { Envelope } from "./payloads.js";

/** A copy, of the same class, with the span's traceparent in `trace_id`. Without a real span, the envelope itself. */
export function stamp(envelope: Envelope, span: SpanContext | undefined, suffix = ""): Envelope {
  const traceparent = span && formatTraceparent(span);
  if (!traceparent) return envelope;
  const copy = { ...envelope, trace_id: traceparent + suffix };
  const prototype = Object.getPrototypeOf(envelope);
  return prototype === Object.prototype ? copy : Object.setPrototypeOf(copy, prototype);
}
