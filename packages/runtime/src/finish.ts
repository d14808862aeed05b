import { DEBUG_SEVERITY } from "./constants.js";
import { admit } from "./content.js";
import { LATEST_GEN_AI } from "./generated/built-in.js";
import { emitLog, logsApi } from "./logs.js";
import { writeTo } from "./plan.js";
import type { BuiltSpan } from "./span.js";

/** Writes what a span held back until its end, and in the event modes emits its content as a log record. */
export function finish(span: BuiltSpan): void {
  const { plan } = span;
  const inEvent: Record<string, unknown> = {};
  const { contentOnSpans, contentInEvents, semconv } = plan.telemetry;
  for (const convert of plan.converters ?? []) convert(span);
  span.held?.forEach((copy, slot) => {
    const [text, structure] = admit(plan, slot, copy, span);
    if (text === undefined) return;
    inEvent[slot.key] = structure;
    if (slot.content && !contentOnSpans) return;
    // An SDK that cannot hold a structure drops it without telling the caller.
    if (!slot.json || (semconv === LATEST_GEN_AI && logsApi())) writeTo(span, slot, structure);
    if (slot.json && !span.attributes[slot.key]) span.put(slot.key, text);
  });
  for (const key in span.overflow) span.put(key, span.overflow[key]);
  if (contentInEvents && span.held && plan.details) {
    emitLog(plan, {
      eventName: plan.details,
      severityNumber: DEBUG_SEVERITY,
      attributes: { ...span.attributes, ...inEvent },
      context: span,
    });
  }
}
