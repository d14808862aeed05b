import type { Attributes, Span } from "@opentelemetry/api";
import { ATTR_SPANWRIGHT_TRUNCATED } from "../generated/built-in.js";
import { type Plan, type Slot, type Values, write } from "../plan.js";
import { report } from "../report.js";
import { cutToFit, fits, fromText, toText } from "./bound.js";
import { copyContent } from "./copy.js";

const DEFAULT_MAX_BYTES = 65536;

/** Where the SDK keeps its limits, on tracers and spans. The API has no way to ask. */
export interface Limited {
  _spanLimits?: { attributeCountLimit?: number; attributeValueLengthLimit?: number };
}

export interface Admitted {
  value: unknown;
  /** A string as it is, and anything else as JSON. */
  text: string;
}

/**
 * The one way out for content and structured values: through the hook, then cut to size.
 * `copy` comes from `copyContent`. References and marks of cutting are added to `marks`.
 */
export function admit(plan: Plan, slot: Slot, copy: unknown, marks: Attributes, span?: Span): Admitted | undefined {
  const { contentHook, maxContentBytes = DEFAULT_MAX_BYTES, maxContentChars } = plan.telemetry.options;
  const key = slot.newestKey;
  const companion = (suffix: string) => plan.byField.get(slot.field + suffix);
  let value = copy;
  if (slot.content && contentHook) {
    const ref = companion("Ref");
    try {
      const result = contentHook(copy, { key, span, setRef: ref && ((uri) => write(marks, ref, uri)) });
      if (result instanceof Promise) {
        result.catch(report);
        throw new TypeError("contentHook must not be async");
      }
      value = copyContent(result);
    } catch (error) {
      value = undefined;
      report(error);
    }
  }
  if (value == null) return undefined;

  const sdkLimit = (span as Limited | undefined)?._spanLimits?.attributeValueLengthLimit;
  const chars = Math.min(sdkLimit || Infinity, maxContentChars?.[key] ?? Infinity);
  const text = toText(value);
  if (fits(text, maxContentBytes, chars)) return { value, text };

  marks[ATTR_SPANWRIGHT_TRUNCATED] = true;
  const truncated = companion("Truncated");
  if (truncated) write(marks, truncated, true);
  const cut = cutToFit(slot.json ? copyContent(fromText(value)) : value, maxContentBytes, chars);
  return { value: cut, text: toText(cut) };
}

/** The attributes of an event or a measurement. With a span they are bound for it, and so cannot be structured. */
export function attributesOf(plan: Plan, fields: Values | undefined, capture: boolean, span?: Span): Attributes {
  const attributes = { ...plan.fixed };
  for (const field in fields) {
    const slot = plan.byField.get(field);
    let value = slot && fields[field];
    if (!slot || value == null || (slot.content && !capture)) continue;
    if (slot.gated) {
      const admitted = admit(plan, slot, copyContent(value), attributes, span);
      if (!admitted) continue;
      value = !slot.json ? admitted.value : span ? admitted.text : fromText(admitted.value);
    }
    write(attributes, slot, value);
  }
  return attributes;
}
