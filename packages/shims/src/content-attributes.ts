import { type Attributes, type AttributeValue, setAttribute } from "#records/core";
import type { KeyRule, KeyRules } from "./content-keys.js";
import { isEmpty, isOfSort, textIn } from "./content-values.js";
import { framesOf, holdsMessage, isFixedText, STACK } from "./error-text.js";
import { stringifyJson } from "./json.js";

export interface ContentPlace {
  in: "attribute" | "event" | "link" | "resource" | "scope" | "status" | "body" | "exemplar";
  /** What `keepText` would have to name to keep it. The keys of one list share a name, such as `llm.prompts.*`. */
  key: string;
  reason: "content" | "sensitive" | "undeclared";
  /** The name of the event that holds it. */
  event?: string;
  /** It is undeclared, and more than a token: over 64 characters, or with whitespace, or JSON, or bytes. */
  freeText?: true;
}

/** What some attributes belong to, and the name of the instrumentation scope that wrote them. */
export type Holder = Pick<ContentPlace, "in" | "event"> & { scope?: string };

export type OnRemove = (place: ContentPlace) => void;

/** A copy of the attributes without the text that must go, or the same object if they have none. */
export function stripAttributes(
  attributes: Attributes,
  rules: KeyRules,
  holder: Holder,
  onRemove: OnRemove,
): Attributes {
  let removed: Map<string, ContentPlace["reason"]> | undefined;
  for (const key in attributes) {
    const rule = rules(key);
    const reason = key === STACK ? reasonForStack(rule, attributes) : reasonFor(rule, attributes[key], holder);
    if (reason === undefined) continue;
    removed ??= new Map();
    removed.set(key, reason);
  }
  if (!removed) return attributes;

  const kept: Attributes = {};
  const places = new Map<string, ContentPlace>();
  for (const key in attributes) {
    const value = attributes[key] as AttributeValue;
    const reason = removed.get(key);
    if (reason === undefined) {
      setAttribute(kept, key, value);
      continue;
    }
    const { name, substitute, privacy } = rules(key);
    const rest = key === STACK ? framesOf(attributes) : substitute;
    if (rest) setAttribute(kept, key, rest);
    const place: ContentPlace = { in: holder.in, key: name, reason };
    if (holder.event !== undefined) place.event = holder.event;
    if (privacy === "message" || (reason === "undeclared" && textIn(value) === "free")) place.freeText = true;
    // One item of free text speaks for its whole list.
    if (place.freeText || !places.has(name)) places.set(name, place);
  }
  for (const place of places.values()) onRemove(place);
  return kept;
}

function reasonFor(
  rule: KeyRule,
  value: AttributeValue | undefined,
  holder: Holder,
): ContentPlace["reason"] | undefined {
  const { privacy, sort, contentIf, safeIf } = rule;
  if (privacy === "kept") return undefined;
  if (privacy === "message") return "undeclared";
  if (privacy === "content") {
    // An event's error or reason may be a fixed text. As a tool's result, `expired` is content.
    return isEmpty(value) || (holder.in === "event" && isFixedText(value)) ? undefined : "content";
  }
  if (contentIf.length > 0 && matchesAny(value, contentIf)) return "content";
  if ((privacy === "safe" && isOfSort(value, sort)) || textIn(value) === "none") return undefined;
  if (privacy === "undeclared" && safeIf.length > 0 && matchesAny(value, safeIf)) return undefined;
  return privacy === "sensitive" ? "sensitive" : "undeclared";
}

function reasonForStack({ privacy }: KeyRule, exception: Attributes): "content" | undefined {
  const stack = exception[STACK];
  const isMoreThanFrames = typeof stack === "string" ? holdsMessage(exception) : textIn(stack) !== "none";
  return privacy !== "kept" && isMoreThanFrames ? "content" : undefined;
}

function matchesAny(value: AttributeValue | undefined, patterns: RegExp[]): boolean {
  if (textIn(value) === "none") return false;
  const text = typeof value === "string" ? value : stringifyJson(value);
  return patterns.some((pattern) => pattern.test(text));
}
