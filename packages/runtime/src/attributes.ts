import type { Attributes, AttributeValue } from "@opentelemetry/api";
import { admit, fromText } from "./content.js";
import { copyContent } from "./copy.js";
import { type Plan, type Slot, slotFor, spell, type Values } from "./plan.js";
import type { BuiltSpan } from "./span.js";

export type Destination = "span" | "log" | "metric";

/** The attributes of an event or a measurement. */
export function attributesOf(plan: Plan, fields: Values | undefined, to: Destination, span?: BuiltSpan): Attributes {
  const { contentOnSpans, contentInEvents } = plan.telemetry;
  const capture = to === "span" ? contentOnSpans : to === "log" && contentInEvents;
  const attributes: Attributes = {};
  for (const field in fields) {
    const slot = plan.byField.get(field);
    const value = slot && fields[field];
    if (!slot || value == null || (slot.content && !capture)) continue;
    if (slot.content || slot.json) {
      const [text, admitted] = admit(plan, slot, copyContent(value), span);
      if (text !== undefined) write(attributes, slot, !slot.json ? admitted : to === "log" ? fromText(admitted) : text);
    } else {
      write(attributes, slot, value);
    }
  }
  for (const key in plan.fixed) write(attributes, slotFor(plan, key), plan.fixed[key]);
  return attributes;
}

function write(attributes: Attributes, slot: Slot, value: unknown): void {
  if (slot.template && typeof value === "object") {
    for (const name in value) attributes[`${slot.key}.${name}`] = (value as Attributes)[name];
  } else {
    attributes[slot.key] = (slot.values || slot.cast ? spell(slot, value) : value) as AttributeValue;
  }
}
