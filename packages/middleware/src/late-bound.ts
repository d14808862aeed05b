import { type Context, context, createContextKey } from "@opentelemetry/api";

const UNUSED = createContextKey("spanwright.unused");

/**
 * For a library that starts its work inside a scope before any hook tells which span that work has. The context stands
 * for whichever `current` gives at the time. `onSet` hears of each context that is derived from it, and may replace that.
 */
export function lateBoundContext(
  current: () => Context,
  onSet: (derived: Context, value: unknown) => Context = (derived) => derived,
): Context {
  return {
    getValue: (key) => current().getValue(key),
    setValue: (key, value) => onSet(current().setValue(key, value), value),
    deleteValue: (key) => current().deleteValue(key),
  };
}

/** The active context as it is now. Deriving from a late-bound one gives an ordinary one. */
export const settledContext = (): Context => context.active().deleteValue(UNUSED);
