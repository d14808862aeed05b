import { DEFAULT_MAX_CONTENT_BYTES } from "./constants.js";
import { CUT, copyContent } from "./copy.js";
import { ATTR_SPANWRIGHT_TRUNCATED } from "./generated/built-in.js";
import type { Plan, Slot } from "./plan.js";
import { attempt } from "./report.js";
import type { BuiltSpan } from "./span.js";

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

/**
 * The one way out for content and structured values: through the hook, then cut inside its structure until it fits.
 * `copy` comes from `copyContent`. It gives the value as text and as structure, or neither.
 */
export function admit(
  { telemetry }: Plan,
  slot: Slot,
  copy: unknown,
  span?: BuiltSpan,
): [text?: string, structure?: unknown] {
  const { contentHook, maxContentBytes = DEFAULT_MAX_CONTENT_BYTES, maxContentChars } = telemetry.options;
  const sdkLimit = span?.otel._spanLimits?.attributeValueLengthLimit;
  const room = Math.min(maxContentBytes, sdkLimit || Infinity, maxContentChars?.[slot.key] ?? Infinity);
  const fits = (text: string) =>
    text.length <= room &&
    (text.length * 3 <= maxContentBytes || new TextEncoder().encode(text).length <= maxContentBytes);

  const value = slot.content && contentHook ? attempt(() => copyContent(contentHook(copy, slot, span))) : copy;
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
