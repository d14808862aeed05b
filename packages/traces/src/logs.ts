// Some instrumentations put a call's usage in a log event, which names its span, and not on the span itself.
import { lazy } from "#common";
import type { Conventions } from "#model";
import { asSpan, Column, eventNameOf, KEY_WORDS, type LogRecord, microsOf, pushKey, type SpanRecord } from "#records";
import { createReader, type Reading } from "./reading.js";
import { type RowChunk, RowReader, RowWriter } from "./rows.js";
import { isModelCall, type PendingSpan } from "./span.js";
import { sumOf } from "./tokens.js";
import { readUsage } from "./usage.js";

/** The log events with usage in one chunk of the input, and the key of each one's span. */
export interface LogChunk {
  rows: RowChunk;
  keys: Int32Array;
}

export class LogWriter {
  readonly #read: () => (record: SpanRecord) => Reading;
  readonly #rows = new RowWriter();
  readonly #keys = new Column(Int32Array);

  constructor(conventions: Conventions) {
    this.#read = lazy(() => createReader(conventions, { skipContent: true }));
  }

  add(log: LogRecord): void {
    if (eventNameOf(log) === "" || !Object.keys(log.attributes).some((key) => /token/i.test(key))) return;
    const reading = this.#read()(asSpan(log, "CLIENT"));
    if (!readUsage(reading.attributes, reading.role)) return;
    pushKey(this.#keys, reading.record.trace_id, reading.record.span_id);
    // Its time tells it from a copy of itself, as when two files hold it.
    this.#rows.add(reading, 0, [], [Math.round(microsOf(log.at || log.observed_at)) || 0]);
  }

  take(): LogChunk {
    return { rows: this.#rows.take(), keys: this.#keys.take() };
  }
}

type Logged = Pick<PendingSpan, "reported" | "doubt" | "provider" | "requestModel" | "responseModel">;

/** The usage that log events give to spans which state none. */
export class LoggedUsage {
  /** The events whose span is not in the input. */
  readonly withoutSpan: number = 0;
  readonly #byRow = new Map<number, Logged>();

  /** `spanOf` finds the span with a key. */
  constructor(chunks: readonly LogChunk[], spanOf: (keys: Int32Array, offset: number) => PendingSpan | undefined) {
    const seen = new Set<string>();
    for (const { rows, keys } of chunks) {
      for (let at = 0; at < rows.offsets.length; at++) {
        const span = spanOf(keys, at * KEY_WORDS);
        if (!span) this.withoutSpan++;
        if (!span || (span.reported && span.doubt !== "partial-usage")) continue;
        const { reported, doubt, provider, requestModel, responseModel, hashes } = new RowReader(rows, at).span(at, 0);
        const logged = { reported, doubt, provider, requestModel, responseModel };
        if (isModelCall(span)) {
          this.#byRow.set(span.row, logged);
          continue;
        }
        // Where calls have no spans of their own, the span that was active holds the events of them all.
        const identity = `${span.row} ${hashes[0]} ${reported?.input} ${reported?.output}`;
        if (!seen.has(identity)) this.#byRow.set(span.row, together(this.#byRow.get(span.row), logged));
        seen.add(identity);
      }
    }
  }

  fill(span: PendingSpan): void {
    const logged = this.#byRow.size > 0 ? this.#byRow.get(span.row) : undefined;
    if (!logged) return;
    span.isStep = true;
    span.reported = logged.reported;
    span.doubt = logged.doubt;
    span.provider ??= logged.provider;
    span.requestModel ??= logged.requestModel;
    span.responseModel ??= logged.responseModel;
  }
}

/** Tokens of several models have no one price. */
function together(first: Logged | undefined, second: Logged): Logged {
  if (!first) return second;
  const shared = (field: "provider" | "requestModel" | "responseModel") =>
    first[field] === second[field] ? first[field] : undefined;
  return {
    reported: sumOf(first.reported, second.reported),
    doubt: first.doubt ?? second.doubt,
    provider: shared("provider"),
    requestModel: shared("requestModel"),
    responseModel: shared("responseModel"),
  };
}
