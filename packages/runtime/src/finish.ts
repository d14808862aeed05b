import type { AttributeValue } from "@opentelemetry/api";
import { DEBUG_SEVERITY } from "./constants.js";
import { admit, fromText } from "./content.js";
import { LATEST_GEN_AI } from "./generated/built-in.js";
import { emitLog, logsApi } from "./logs.js";
import type { BuiltSpan } from "./span.js";

/** Writes what a span held back until its end, and in the event modes emits its content as a log record. */
export function finish(span: BuiltSpan): void {
  const { plan, otel, attributes } = span;
  const { contentOnSpans, contentInEvents, semconv } = plan.telemetry;
  for (const convert of plan.converters ?? []) convert(span);
  span.held?.forEach((copy, slot) => {
    const [text, value] = admit(plan, slot, copy, span);
    if (text === undefined) return;
    const structure = () => (slot.json ? fromText(value) : value) as AttributeValue;
    if (contentInEvents) attributes[slot.key] = structure();
    if (slot.content && !contentOnSpans) return;
    // An SDK that cannot hold a structure drops it without telling the caller.
    if (!slot.json || (semconv === LATEST_GEN_AI && logsApi())) otel.setAttribute(slot.key, structure());
    if (slot.json && !otel.attributes?.[slot.key]) otel.setAttribute(slot.key, text);
  });
  if (span.overflow) otel.setAttributes(span.overflow);
  if (contentInEvents && plan.details) {
    emitLog(plan, { eventName: plan.details, severityNumber: DEBUG_SEVERITY, attributes, context: span });
  }
}
