import type { Attributes, AttributeValue } from "@opentelemetry/api";
import { admit } from "./content.js";
import { copyContent } from "./copy.js";
import { LAST_FRAMES } from "./failure.js";
import { ATTR_EXCEPTION_STACKTRACE } from "./generated/built-in.js";
import { type Plan, type Values, writeTo } from "./plan.js";
import type { BuiltSpan } from "./span.js";

export type Destination = "span" | "log" | "metric";

/** The attributes of an event or a measurement. */
export function attributesOf(plan: Plan, fields: Values | undefined, to: Destination, span?: BuiltSpan): Attributes {
  const { contentOnSpans, contentInEvents } = plan.telemetry;
  const capture = to === "span" ? contentOnSpans : to === "log" && contentInEvents;
  const sink = new AttributeSink();
  for (const field in fields) {
    const slot = plan.byField[field];
    const value = slot && fields[field];
    if (!slot || value == null || (slot.content && !capture)) continue;
    if (slot.content || slot.json) {
      const [text, structure] = admit(plan, slot, copyContent(value), span);
      if (text !== undefined) sink.put(slot.key, slot.json && to !== "log" ? text : structure);
    } else if (slot.key === ATTR_EXCEPTION_STACKTRACE && !capture) {
      // The message above the frames is content.
      const frames = LAST_FRAMES.exec(`\n${value}`)?.[0];
      if (frames) sink.put(slot.key, frames.slice(1));
    } else {
      writeTo(sink, slot, value);
    }
  }
  for (const key in plan.fixed) sink.put(key, plan.fixed[key]);
  return sink.attributes;
}

class AttributeSink {
  readonly attributes: Attributes = {};

  put(key: string, value: unknown): void {
    this.attributes[key] = value as AttributeValue;
  }
}
