import { UserError } from "#common";
import { type RowData, Rows } from "../ids/rows.js";
import type { Framing } from "../input/bytes.js";
import { TooDeep } from "../read/limits.js";
import { Reading } from "../read/reading.js";
import { readText } from "../read/text.js";
import type { Format, Place, Problem, ReadOptions } from "../read/types.js";
import type { SpanRecord } from "../record.js";
import type { DataPoint, LogRecord } from "../signals.js";
import { momentOf } from "./moments.js";
import type { VisitorFactory } from "./task.js";

/** What a pass wants of every chunk. */
export interface Needs {
  /** The task's result. */
  visit: boolean;
  index: boolean;
  /** What tells copies of a span from other spans with its id. */
  likeness: boolean;
  /** The times of the log records and data points that the task is given. */
  moments?: boolean;
}

/** One chunk to read, on any thread. */
export interface Job {
  file: number;
  name: string;
  framing: Framing;
  firstLine: number;
  bytes: Uint8Array<ArrayBuffer>;
  needs: Needs;
  /** Marks the chunk's records that are poorer copies. */
  leaveOut?: Uint8Array;
  /** The log records and data points at these moments are copies too. */
  copiedMoments?: ReadonlySet<string>;
}

export interface Outcome<Result> {
  file: number;
  result?: Result;
  rowData?: RowData;
  problems: Problem[];
  damage: Problem[];
  format?: Format;
  /** All the records that the chunk holds, and those that were not left out. */
  held: number;
  rows: number;
  /** Those that the visitor was given. */
  logRecords: number;
  dataPoints: number;
  /** What the first line that was passed over holds. */
  otherSignal?: Problem;
  moments: Set<string>;
}

export type JobRunner<Result> = (job: Job) => Promise<Outcome<Result>>;

export function jobRunner<Result>(newVisitor: VisitorFactory<Result>, options: ReadOptions): JobRunner<Result> {
  const rows = new Rows();
  return async ({ file, name, framing, firstLine, bytes, needs, leaveOut, copiedMoments }) => {
    const read = framing === "text" ? readText : (await import("../read/messages.js")).readMessages;
    const visitor = needs.visit ? newVisitor() : undefined;
    const outcome: Pick<Outcome<Result>, "format" | "held" | "rows" | "logRecords" | "dataPoints"> = {
      held: 0,
      rows: 0,
      logRecords: 0,
      dataPoints: 0,
    };
    const record = (span: SpanRecord, place: Place) => {
      outcome.format ??= place.format;
      outcome.held++;
      if (leaveOut?.[outcome.held - 1]) return;
      outcome.rows++;
      if (needs.index) rows.add(reading.ids, place.start, place.line);
      if (needs.likeness) rows.addLikeness(span, place);
      visitor?.record(span, place);
    };
    const moments = new Set<string>();
    const counted = <Item extends LogRecord | DataPoint>(
      count: "logRecords" | "dataPoints",
      visit?: (record: Item, place: Place) => void,
    ) =>
      visit &&
      ((record: Item, place: Place) => {
        outcome.format ??= place.format;
        if (copiedMoments?.has(momentOf(record))) return;
        if (needs.moments) moments.add(momentOf(record));
        outcome[count]++;
        visit.call(visitor, record, place);
      });
    const sink = { record, log: counted("logRecords", visitor?.log), point: counted("dataPoints", visitor?.point) };
    const reading = new Reading(file, sink, options);
    try {
      read(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length), firstLine, reading);
    } catch (error) {
      throw error instanceof TooDeep ? new UserError(`${name}:${reading.line}: ${error.message}.`) : error;
    }
    const { damage } = reading;
    const otherSignal = reading.problems.find(({ code }) => code === "other-signal");
    // Only a rewrite would lose what is passed over.
    const problems = reading.problems.filter(({ code }) => options.exact || code !== "other-signal");
    const rowData = needs.index ? rows.take() : undefined;
    return { ...outcome, file, problems, damage, otherSignal, moments, rowData, result: visitor?.finish() };
  };
}
