import { type Context, context } from "@opentelemetry/api";

/**
 * For a library whose hooks only observe, and so cannot make a span active. Entered wherever the library enters a scope
 * of its own, this context stands for whichever of that scope's operations is running at the time.
 */
export class FollowingContext implements Context {
  readonly #outer = settledContext();
  readonly #follow: () => Context | undefined;

  /** While `follow` gives nothing, the context around this one holds. */
  constructor(follow: () => Context | undefined) {
    this.#follow = follow;
  }

  get current(): Context {
    return this.#follow() ?? this.#outer;
  }

  getValue(key: symbol): unknown {
    return this.current.getValue(key);
  }

  setValue(key: symbol, value: unknown): Context {
    return this.current.setValue(key, value);
  }

  deleteValue(key: symbol): Context {
    return this.current.deleteValue(key);
  }
}

/** The active context as it is now, no longer following any library. */
export function settledContext(): Context {
  const active = context.active();
  return active instanceof FollowingContext ? active.current : active;
}
