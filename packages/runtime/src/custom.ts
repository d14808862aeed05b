import type { Attributes } from "@opentelemetry/api";
import { api } from "./api.js";
import { CONTENT_KEYS } from "./generated/built-in.js";
import { CUSTOM } from "./keys.js";
import type { Plan } from "./plan.js";

/** What `withAttributes` has set: for one span type, or without a plan all of it. */
export type CustomAttributes = (plan?: Plan) => Attributes;

/** Puts these attributes on every span that a builder starts during `work`, however deep and however late. */
export function withAttributes<Result>(attributes: Attributes, work: () => Result): Result {
  const active = api.context.active();
  const all = { ...(active.getValue(CUSTOM) as CustomAttributes | undefined)?.(), ...attributes };
  const content = Object.keys(all).filter((key) => CONTENT_KEYS.includes(key));
  const custom: CustomAttributes = (plan) => {
    if (!plan || content.length === 0) return all;
    // Only a span type that declares a content attribute gates it, so the others do not get it.
    const kept = { ...all };
    for (const key of content) if (!plan.byKey[key]) delete kept[key];
    return kept;
  };
  return api.context.with(active.setValue(CUSTOM, custom), work);
}
