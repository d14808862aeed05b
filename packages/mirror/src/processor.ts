import { diag } from "@opentelemetry/api";
import type { SdkSpan } from "#records/core";
import { Mirror } from "./mirror.js";
import type { MirrorStore } from "./store.js";
import type { MirrorStats } from "./writer.js";

/** A `SpanProcessor` that writes every sampled span to a store, once, even if a hub writes to the same store. */
export class MirrorProcessor {
  readonly #mirror: Mirror;

  constructor(store: MirrorStore) {
    this.#mirror = Mirror.of(store);
  }

  get stats(): MirrorStats {
    return this.#mirror.stats;
  }

  onStart(): void {}

  onEnd(span: SdkSpan): void {
    try {
      this.#mirror.add(span);
    } catch (error) {
      diag.error("spanwright: a span could not be mirrored", error);
    }
  }

  forceFlush(): Promise<void> {
    return this.#mirror.flush();
  }

  shutdown(): Promise<void> {
    return this.#mirror.flush();
  }
}
