import type { Context } from "@opentelemetry/api";

/** A context that puts one value over another context. The API's own copies them all, for a tenth of a span's cost. */
export class Overlay implements Context {
  readonly #key: symbol;
  readonly #value: unknown;
  readonly #below: Context;

  constructor(below: Context, key: symbol, value: unknown) {
    this.#key = key;
    this.#value = value;
    this.#below = Overlay.#without(below, key);
  }

  /** A hidden value is let go, so that a span's context does not keep all the spans above it alive. */
  static #without(context: Context, key: symbol): Context {
    if (!(#key in context)) return context;
    if (context.#key === key) return context.#below;
    const below = Overlay.#without(context.#below, key);
    return below === context.#below ? context : new Overlay(below, context.#key, context.#value);
  }

  getValue(key: symbol): unknown {
    return key === this.#key ? this.#value : this.#below.getValue(key);
  }

  setValue(key: symbol, value?: unknown): Context {
    return new Overlay(this, key, value);
  }

  deleteValue(key: symbol): Context {
    return this.setValue(key);
  }
}
