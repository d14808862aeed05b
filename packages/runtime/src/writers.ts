// Writers for the fields whose value does not simply go under their key.
import type { Sink } from "./definitions.js";

/** The key is a prefix, and the value an object of the names below it. */
export function asTemplate(sink: Sink, key: string, value: unknown): void {
  for (const [name, item] of Object.entries(value as object)) if (item != null) sink.put(`${key}.${name}`, item);
}

/** The version being written has text where the newest has a number or a boolean. */
export function asText(sink: Sink, key: string, value: unknown): void {
  sink.put(key, Array.isArray(value) ? value.map(String) : String(value));
}

/** The version being written has a number where the newest has text. Text that is no number stays as it is. */
export function asNumber(sink: Sink, key: string, value: unknown): void {
  const isNumeric = [value].flat().every((item) => String(Number(item)) === item);
  sink.put(key, !isNumeric ? value : Array.isArray(value) ? value.map(Number) : Number(value));
}
