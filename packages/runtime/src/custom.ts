import type { Attributes } from "@opentelemetry/api";
import { api } from "./api.js";
import { CUSTOM } from "./keys.js";

/** Puts these attributes on every span that a builder starts during `work`, however deep and however late. */
export function withAttributes<Result>(attributes: Attributes, work: () => Result): Result {
  const active = api.context.active();
  const all = { ...(active.getValue(CUSTOM) as Attributes | undefined), ...attributes };
  return api.context.with(active.setValue(CUSTOM, all), work);
}
