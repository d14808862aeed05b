import { TraceFlags } from "@opentelemetry/api";
import { fromSdkSpan, type SdkSpan, toMirrorLine } from "#records/core";
import type { MirrorStore } from "./store.js";
import { LineWriter } from "./writer.js";

const mirrors = new WeakMap<MirrorStore, Mirror>();
/**
 * The stores that a span has reached: the hub and a processor may both offer it. It is kept on the span,
 * since a weak table with an entry for every span doubles the time spent collecting garbage.
 */
const REACHED = Symbol.for("spanwright.mirrored");

/** An exporter takes only sampled spans, so the mirror does too. */
export function isSampled(span: Pick<SdkSpan, "spanContext">): boolean {
  return (span.spanContext().traceFlags & TraceFlags.SAMPLED) !== 0;
}

/** The one way into a store, shared by all who write to it, so that records stay in the order in which spans end. */
export class Mirror extends LineWriter {
  static of(store: MirrorStore): Mirror {
    if (typeof store?.append !== "function") {
      throw new TypeError('A mirror needs a store, such as new FileStore("./hub_store").');
    }
    const mirror = mirrors.get(store) ?? new Mirror(store);
    mirrors.set(store, mirror);
    return mirror;
  }

  /** Writes an ended span, unless it is unsampled or already there. */
  add(span: SdkSpan & { [REACHED]?: unknown[] }): void {
    const stores = span[REACHED];
    const identity = this.store.location ?? this.store;
    if (!isSampled(span) || stores?.includes(identity)) return;
    span[REACHED] = stores ? [...stores, identity] : [identity];
    this.write(`${toMirrorLine(fromSdkSpan(span))}\n`);
  }
}
