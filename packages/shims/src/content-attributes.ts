import { type Attributes, type AttributeValue, setAttribute } from "#records/core";
import type { KeyRule, KeyRules } from "./content-keys.js";
import { isEmpty, isOfSort, textIn } from "./content-values.js";
import { framesOf, holdsMessage, isFixedText, STACK } from "./error-text.js";
import { stringifyJson } from "./json.js";

export interface ContentPlace {
  in: "attribute" | "event" | "link" | "resource" | "scope" | "status";
  /** What `keepText` would have to name to keep it. The keys of one list share a name, such as `llm.prompts.*`. */
  key: string;
  reason: "content" | "sensitive" | "undeclared";
  /** The name of the event that holds it. */
  event?: string;
  /** It is undeclared, and more than a token: over 64 characters, or with whitespace, or JSON, or bytes. */
  freeText?: true;
}

/** What some attributes belong to. */
export type Holder = Pick<ContentPlace, "in" | "event">;

export type OnRemove = (place: ContentPlace) => void;

/** A copy of the attributes without the text that must go, or the same object if they have none. */
export function stripAttributes(
  attributes: Attributes,
  rules: KeyRules,
  holder: Holder,
  onRemove: OnRemove,
): Attributes {
  let removed: Map<string, ContentPlace> | undefined;
  const kept: Attributes = {};
  for (const key in attributes) {
    const rule = rules(key);
    const value = attributes[key] as AttributeValue;
    const reason = key === STACK ? reasonForStack(rule, attributes) : reasonFor(rule, value, holder);
    if (reason === undefined) {
      setAttribute(kept, key, value);
      continue;
    }
    const substitute = key === STACK ? framesOf(attributes) : rule.substitute;
    if (substitute) setAttribute(kept, key, substitute);
    const place: ContentPlace = { ...holder, key: rule.name, reason };
    if (reason === "undeclared" && textIn(value) === "free") place.freeText = true;
    removed ??= new Map();
    // One item of free text speaks for its whole list.
    if (place.freeText || !removed.has(rule.name)) removed.set(rule.name, place);
  }
  if (!removed) return attributes;
  for (const place of removed.values()) onRemove(place);
  return kept;
}

function reasonFor(rule: KeyRule, value: AttributeValue, holder: Holder): ContentPlace["reason"] | undefined {
  const { privacy, sort, contentIf } = rule;
  if (privacy === "kept") return undefined;
  if (privacy === "content") {
    // An event's error or reason may be a fixed text. As a tool's result, `expired` is content.
    return isEmpty(value) || (holder.in === "event" && isFixedText(value)) ? undefined : "content";
  }
  if (contentIf.length > 0 && matchesAny(value, contentIf)) return "content";
  if ((privacy === "safe" && isOfSort(value, sort)) || textIn(value) === "none") return undefined;
  return privacy === "sensitive" ? "sensitive" : "undeclared";
}

function reasonForStack({ privacy }: KeyRule, exception: Attributes): "content" | undefined {
  const stack = exception[STACK];
  const isMoreThanFrames = typeof stack === "string" ? holdsMessage(exception) : textIn(stack) !== "none";
  return privacy !== "kept" && isMoreThanFrames ? "content" : undefined;
}

function matchesAny(value: AttributeValue, patterns: RegExp[]): boolean {
  if (textIn(value) === "none") return false;
  const text = typeof value === "string" ? value : stringifyJson(value);
  return patterns.some((pattern) => pattern.test(text));
}
