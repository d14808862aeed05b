import type { Attributes, AttributeValue, Context, Span } from "@opentelemetry/api";
import type { SpanDefinition } from "../definitions.js";
import { LATEST_GEN_AI } from "../generated/built-in.js";
import { emitLog, logsApi } from "../logs.js";
import { type Plan, type Slot, write } from "../plan.js";
import { fromText } from "./bound.js";
import { admit } from "./gate.js";

const DEBUG_SEVERITY = 5;

/** Writes the values that a span held back, and gives those that belong in its log event. */
export function writeHeld(plan: Plan, span: Span, held: Map<Slot, unknown>, attributes: Attributes): Attributes {
  const { contentOnSpans, contentInEvents, semconv } = plan.telemetry;
  const inEvent: Attributes = {};
  const marks: Attributes = {};
  const onSpan: Attributes = {};
  for (const [slot, copy] of held) {
    const admitted = admit(plan, slot, copy, marks, span);
    if (!admitted) continue;
    const structure = () => (slot.json ? fromText(admitted.value) : admitted.value);
    if (contentInEvents) write(inEvent, slot, structure());
    if (slot.content && !contentOnSpans) continue;
    if (slot.json && semconv === LATEST_GEN_AI && logsApi() && trySet(span, slot.key, structure())) continue;
    write(onSpan, slot, slot.json ? admitted.text : admitted.value);
  }
  span.setAttributes(Object.assign(onSpan, marks));
  return contentInEvents ? { ...attributes, ...inEvent, ...marks } : inEvent;
}

/** An SDK that cannot hold a structured value drops it without telling the caller. */
function trySet(span: Span & { attributes?: Attributes }, key: string, value: unknown): boolean {
  span.setAttribute(key, value as AttributeValue);
  return span.attributes?.[key] !== undefined;
}

export function emitDetails(plan: Plan<SpanDefinition>, attributes: Attributes, context: Context): void {
  const eventName = plan.definition.details;
  if (eventName) emitLog(plan, { eventName, severityNumber: DEBUG_SEVERITY, attributes, context });
}
