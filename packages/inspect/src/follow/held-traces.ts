import type { LocatedRecord } from "#records";

/** A whole tree may still grow, as when a turn ends after the envelope that caused it. */
const SETTLE_MS = 1000;
/** A missing span may be at work, or may be in another service's file or lost in a crash. */
const PATIENCE_MS = 30_000;
/** Past this many spans, the traces that have been quiet longest are given early, or forgotten. */
const MOST_SPANS = 20_000;

export interface HeldTrace {
  id: string;
  spans: Map<string, LocatedRecord>;
  ids: Set<string>;
  missingParents: Set<string>;
  grewAt: number;
  /** How many of its spans it had when it was last given. */
  given: number;
}

/** Gathers spans by trace until each is due. Traces are kept for a while after that, in case they grow. */
export class HeldTraces {
  /** In both, the one that has been quiet longest is first. */
  readonly #waiting = new Map<string, HeldTrace>();
  readonly #given = new Map<string, HeldTrace>();
  #waitingSpans = 0;
  #givenSpans = 0;

  add(located: LocatedRecord, now: number): void {
    const { trace_id: id, span_id, parent_span_id: parent, start } = located.record;
    const trace = this.#waiting.get(id) ?? this.#given.get(id) ?? emptyTrace(id);
    // A span may be in two files, or be sent twice.
    const key = `${span_id} ${start}`;
    if (trace.spans.has(key)) return;
    if (this.#given.delete(id)) {
      this.#givenSpans -= trace.spans.size;
      this.#waitingSpans += trace.spans.size;
    }
    trace.spans.set(key, located);
    trace.ids.add(span_id);
    trace.missingParents.delete(span_id);
    if (parent && !trace.ids.has(parent)) trace.missingParents.add(parent);
    trace.grewAt = now;
    this.#waitingSpans++;
    this.#waiting.delete(id);
    this.#waiting.set(id, trace);
  }

  /** Each trace that is due, as it was before it was marked as given. */
  takeDue(now: number): HeldTrace[] {
    const due: HeldTrace[] = [];
    for (const trace of this.#waiting.values()) {
      const isWhole = trace.missingParents.size === 0;
      const isQuiet = now - trace.grewAt >= (isWhole ? SETTLE_MS : PATIENCE_MS);
      const isCrowdedOut = this.#waitingSpans > MOST_SPANS * (isWhole ? 1 : 2);
      if (!isQuiet && !isCrowdedOut) continue;
      due.push({ ...trace });
      trace.given = trace.spans.size;
      this.#waiting.delete(trace.id);
      this.#given.set(trace.id, trace);
      this.#waitingSpans -= trace.given;
      this.#givenSpans += trace.given;
    }
    for (const { id, spans } of this.#given.values()) {
      if (this.#givenSpans <= MOST_SPANS) break;
      this.#given.delete(id);
      this.#givenSpans -= spans.size;
    }
    return due;
  }
}

function emptyTrace(id: string): HeldTrace {
  return { id, spans: new Map(), ids: new Set(), missingParents: new Set(), grewAt: 0, given: 0 };
}
