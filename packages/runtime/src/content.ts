import { CUT, copyContent } from "./copy.js";
import type { FieldDefinition, Sink } from "./definitions.js";
import { ATTR_SPANWRIGHT_TRUNCATED } from "./generated/built-in.js";
import { attempt } from "./report.js";
import type { Telemetry } from "./telemetry.js";
import type { AnyShape, TypedSpan } from "./typed-span.js";

const DEFAULT_MAX_CONTENT_BYTES = 65536;

export type WritableSpan = TypedSpan<AnyShape> & Sink;

/** A value in both of the forms that it may be written in, or in neither if nothing of it may be written. */
type Forms = [text?: string, structure?: unknown];

function toText(value: unknown): string {
  return typeof value === "string" ? value : JSON.stringify(value);
}

/** The structure that JSON text holds. Anything else comes back as it is. */
export function fromText(value: unknown): unknown {
  try {
    return typeof value === "string" && /^\s*[[{]/.test(value) ? JSON.parse(value) : value;
  } catch {
    return value;
  }
}

/** The one way out for content and structured values: through the hook, then cut to fit. `copy` is from `copyContent`. */
export function admit(telemetry: Telemetry, slot: FieldDefinition, copy: unknown, span?: WritableSpan): Forms {
  const { contentHook, maxContentChars } = telemetry.options;
  const value = slot.content && contentHook ? attempt(() => copyContent(contentHook(copy, slot, span))) : copy;
  return cutToFit(telemetry, slot, value, maxContentChars?.[slot.key] ?? Infinity, span);
}

/** Cuts inside the value's structure, so that its JSON still parses. */
export function cutToFit(
  telemetry: Telemetry,
  slot: FieldDefinition,
  value: unknown,
  maxChars: number,
  span?: WritableSpan,
): Forms {
  const { maxContentBytes = DEFAULT_MAX_CONTENT_BYTES } = telemetry.options;
  const room = Math.min(maxContentBytes, maxChars);
  const fits = (text: string) =>
    text.length <= room &&
    (text.length * 3 <= maxContentBytes || new TextEncoder().encode(text).length <= maxContentBytes);

  const whole = slot.json ? fromText(value) : value;
  let text = toText(value);
  if (!text || fits(text)) return [text, whole];

  span?.put(ATTR_SPANWRIGHT_TRUNCATED, true);
  // Some fields have a mark of their own, such as `toolCallResultTruncated`.
  span?.set({ [`${slot.field}Truncated`]: true });
  // Lists and their strings shrink together, so the text's length goes with the square of the size.
  for (let size = room - CUT.length; size >= 1; size = (size * Math.min((room / text.length) ** 0.5, 0.8)) | 0) {
    const cut = copyContent(whole, size);
    text = toText(cut);
    if (fits(text)) return [text, cut];
  }
  return [];
}
