import type { Attributes, Context } from "@opentelemetry/api";
import { api } from "./api.js";

/** What the spans below take over, by the newest version's keys. */
export interface Scope {
  /** From `withAttributes`. */
  custom?: Attributes;
  /** From the spans above, such as the conversation id. */
  inherited?: Attributes;
}

// A registered symbol, so that two copies of this package in one process share it.
export const SCOPE = Symbol.for("spanwright.scope");

export function scopeOf(of: Context): Scope | undefined {
  return of.getValue(SCOPE) as Scope | undefined;
}

/** Puts these attributes on every span that a builder starts during `work`, however deep and however late. */
export function withAttributes<Result>(attributes: Attributes, work: () => Result): Result {
  const active = api.context.active();
  const outer = scopeOf(active);
  const scope: Scope = {
    custom: { ...outer?.custom, ...attributes },
    get inherited() {
      return outer?.inherited;
    },
  };
  return api.context.with(active.setValue(SCOPE, scope), work);
}
