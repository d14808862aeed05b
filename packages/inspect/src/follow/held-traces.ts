import { eventNameOf, type LogRecord, type SpanRecord } from "#records";
import type { Followed } from "#records/follow";

/** A whole tree may still grow, as when a turn ends after the envelope that caused it. */
const SETTLE_MS = 1000;
/** A missing span may be at work, or may be in another service's file or lost in a crash. */
const PATIENCE_MS = 30_000;
/** Past this many records, the traces that have been quiet longest are given early, or forgotten. */
const MOST_RECORDS = 20_000;

export interface HeldTrace {
  id: string;
  spans: Map<string, Followed<SpanRecord>>;
  logs: LogRecord[];
  ids: Set<string>;
  /** The spans that are named as a parent, or by a log event, and have not come. */
  awaited: Set<string>;
  grewAt: number;
  /** How many records it had when it was last given. */
  given: number;
  wasShown?: boolean;
}

/** Gathers spans by trace until each is due. Traces are kept for a while after that, in case they grow. */
export class HeldTraces {
  /** In both, the one that has been quiet longest is first. */
  readonly #waiting = new Map<string, HeldTrace>();
  readonly #given = new Map<string, HeldTrace>();
  #waitingRecords = 0;
  #givenRecords = 0;

  add({ record, path, line }: Followed, now: number): void {
    const { trace_id: id, span_id: spanId } = record;
    // A log event may hold a span's usage or failure, and a plain log line shows nowhere.
    if (id === null || spanId === null || !("kind" in record || eventNameOf(record))) return;
    const trace = this.#waiting.get(id) ?? this.#given.get(id) ?? emptyTrace(id);
    if ("kind" in record) {
      // A span may be in two files, or be sent twice.
      const key = `${spanId} ${record.start}`;
      if (trace.spans.has(key)) return;
      trace.spans.set(key, { record, path, line });
      trace.ids.add(spanId);
      trace.awaited.delete(spanId);
    } else trace.logs.push(record);
    const needed = "kind" in record ? record.parent_span_id : spanId;
    if (needed && !trace.ids.has(needed)) trace.awaited.add(needed);

    if (this.#given.delete(id)) {
      this.#givenRecords -= trace.given;
      this.#waitingRecords += trace.given;
    }
    trace.grewAt = now;
    this.#waitingRecords++;
    this.#waiting.delete(id);
    this.#waiting.set(id, trace);
  }

  /** Each trace that is due, as it was before it was marked as given. */
  takeDue(now: number): HeldTrace[] {
    const due: HeldTrace[] = [];
    for (const trace of this.#waiting.values()) {
      const isWhole = trace.awaited.size === 0;
      const isQuiet = now - trace.grewAt >= (isWhole ? SETTLE_MS : PATIENCE_MS);
      const isCrowdedOut = this.#waitingRecords > MOST_RECORDS * (isWhole ? 1 : 2);
      if (!isQuiet && !isCrowdedOut) continue;
      if (trace.spans.size > 0) due.push({ ...trace });
      trace.wasShown = trace.spans.size > 0;
      trace.given = trace.spans.size + trace.logs.length;
      this.#waiting.delete(trace.id);
      this.#given.set(trace.id, trace);
      this.#waitingRecords -= trace.given;
      this.#givenRecords += trace.given;
    }
    for (const { id, given } of this.#given.values()) {
      if (this.#givenRecords <= MOST_RECORDS) break;
      this.#given.delete(id);
      this.#givenRecords -= given;
    }
    return due;
  }
}

function emptyTrace(id: string): HeldTrace {
  return { id, spans: new Map(), logs: [], ids: new Set(), awaited: new Set(), grewAt: 0, given: 0 };
}
