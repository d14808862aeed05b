import type { Attributes } from "@opentelemetry/api";
import { admit } from "./content.js";
import { copyContent } from "./copy.js";
import type { Sink } from "./definitions.js";
import { framesOf } from "./frames.js";
import { ATTR_EXCEPTION_STACKTRACE } from "./generated/built-in.js";
import { type Plan, type Values, writeTo } from "./plan.js";
import type { BuiltSpan } from "./span.js";

export type Destination = "span" | "log" | "metric";

/** The attributes of an event or a measurement. */
export function attributesOf(plan: Plan, fields: Values | undefined, to: Destination, span?: BuiltSpan): Attributes {
  const { contentOnSpans, contentInEvents } = plan.telemetry;
  const capture = to === "span" ? contentOnSpans : to === "log" && contentInEvents;
  const attributes: Record<string, unknown> = { ...plan.fixed };
  const sink: Sink = { put: (key, value) => (attributes[key] = value) };
  for (const field in fields) {
    const slot = plan.byField[field];
    const value = slot && fields[field];
    if (!slot || value == null) continue;
    if (slot.content && !capture) {
      const frames =
        slot.key === ATTR_EXCEPTION_STACKTRACE && framesOf(`${value}`, fields.exceptionMessage?.toString());
      if (frames) sink.put(slot.key, frames);
    } else if (slot.content || slot.json) {
      const [text, structure] = admit(plan, slot, copyContent(value), span);
      if (text !== undefined) writeTo(sink, slot, slot.json && to !== "log" ? text : structure);
    } else {
      writeTo(sink, slot, value);
    }
  }
  return attributes as Attributes;
}
