import type { Attributes } from "@opentelemetry/api";
import { admit, cutToFit, type WritableSpan } from "./content.js";
import type { EndingSpan, SpanDefinition } from "./definitions.js";
import { type Layout, writeTo } from "./layout.js";
import { emitLog, logsApi } from "./logs.js";

const DEBUG_SEVERITY = 5;

/** Writes the values that a span held back until its end, and in the event modes emits them as a log record. */
export function writeHeld(
  layout: Layout<SpanDefinition>,
  span: WritableSpan & EndingSpan,
  overflow?: Attributes,
): void {
  const { telemetry, details } = layout;
  const inEvent: Record<string, unknown> = {};
  span.held?.forEach((copy, slot) => {
    let [text, structure] = admit(telemetry, slot, copy, span);
    if (text === undefined) return;
    inEvent[slot.key] = structure;
    if (slot.content && !telemetry.contentOnSpans) return;
    writeTo(span, slot, slot.json && slot.as !== "template" ? text : structure);

    // The SDK cuts text at its own limit, even in the middle of JSON. What it has kept tells that limit.
    const kept = (span.otel as { attributes?: Attributes }).attributes?.[slot.key];
    if (typeof kept === "string" && kept.length < text.length) {
      [text = "", structure = ""] = cutToFit(telemetry, slot, structure, kept.length, span);
      span.put(slot.key, text);
    }
    // An SDK that cannot hold a structure ignores it, and keeps the text.
    if (slot.json === true && logsApi()) span.put(slot.key, structure);
  });
  for (const key in overflow) span.put(key, overflow[key]);
  if (telemetry.contentInEvents && span.held && details) {
    const attributes = { ...span.attributes, ...inEvent };
    emitLog(layout, { eventName: details, severityNumber: DEBUG_SEVERITY, attributes, context: span.context });
  }
}
