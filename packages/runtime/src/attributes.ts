import type { Attributes } from "@opentelemetry/api";
import { admit, type WritableSpan } from "./content.js";
import { copyContent } from "./copy.js";
import type { Sink, Values } from "./definitions.js";
import { framesOf } from "./frames.js";
import { ATTR_EXCEPTION_STACKTRACE } from "./generated/built-in.js";
import { type Layout, writeTo } from "./layout.js";

type Destination = "span" | "log" | "metric";

/** The attributes of an event or a measurement. */
export function attributesOf(
  layout: Layout,
  fields: Values | undefined,
  to: Destination,
  span?: WritableSpan,
): Attributes {
  const { contentOnSpans, contentInEvents } = layout.telemetry;
  const capture = to === "span" ? contentOnSpans : to === "log" && contentInEvents;
  const attributes: Record<string, unknown> = { ...layout.fixed };
  const sink: Sink = { put: (key, value) => (attributes[key] = value) };
  for (const field in fields) {
    const slot = layout.byField[field];
    const value = slot && fields[field];
    if (!slot || value == null) continue;
    if (slot.content && !capture) {
      const frames =
        slot.key === ATTR_EXCEPTION_STACKTRACE && framesOf(`${value}`, fields.exceptionMessage?.toString());
      if (frames) sink.put(slot.key, frames);
    } else if (slot.content || slot.json) {
      const [text, structure] = admit(layout.telemetry, slot, copyContent(value), span);
      if (text !== undefined)
        writeTo(sink, slot, slot.json && slot.as !== "template" && to !== "log" ? text : structure);
    } else {
      writeTo(sink, slot, value);
    }
  }
  return attributes as Attributes;
}
