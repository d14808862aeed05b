import { UserError } from "#common";
import { Column } from "../ids/column.js";
import { type RowData, Rows } from "../ids/rows.js";
import { pushSignalKey } from "../ids/signal-copies.js";
import type { Framing } from "../input/bytes.js";
import { TooDeep } from "../read/limits.js";
import { ChunkReader } from "../read/reading.js";
import { readText } from "../read/text.js";
import type { Format, Place, Problem, ReadOptions } from "../read/types.js";
import type { SpanRecord } from "../record.js";
import type { DataPoint, LogRecord } from "../signals.js";
import type { VisitorFactory } from "./task.js";

/** What a pass wants of every chunk. */
export interface Needs {
  /** The task's result. */
  visit: boolean;
  index: boolean;
  /** What tells copies from other records. */
  likeness: boolean;
}

/** One chunk to read, on any thread. */
export interface Job {
  file: number;
  name: string;
  framing: Framing;
  firstLine: number;
  bytes: Uint8Array<ArrayBuffer>;
  needs: Needs;
  leaveOut?: Copies;
}

/** Marks those of a chunk's records that another file has a copy of, and a better one if they differ. */
export interface Copies {
  spans?: Uint8Array;
  /** Its log records and data points. */
  signals?: Uint8Array;
}

export interface JobResult<Result> {
  file: number;
  result?: Result;
  rowData?: RowData;
  problems: Problem[];
  damage: Problem[];
  format?: Format;
  /** All the spans that the chunk holds, and those that were not left out. */
  held: number;
  rows: number;
  /** How many the visitor was given. */
  logRecords: number;
  dataPoints: number;
  /** What the first line that was passed over holds. */
  otherSignal?: Problem;
  /** With `likeness`: a key for each log record and data point. */
  signalKeys: Int32Array;
}

export type JobRunner<Result> = (job: Job) => Promise<JobResult<Result>>;

export function jobRunner<Result>(newVisitor: VisitorFactory<Result>, options: ReadOptions): JobRunner<Result> {
  const rows = new Rows();
  const signalKeys = new Column<Int32Array>(Int32Array);
  return async ({ file, name, framing, firstLine, bytes, needs, leaveOut }) => {
    const read = framing === "text" ? readText : (await import("../read/messages.js")).readMessages;
    // Even a pass that visits nothing must know which signals the task takes.
    const visitor = newVisitor();
    const outcome: Pick<JobResult<Result>, "format" | "held" | "rows" | "logRecords" | "dataPoints"> = {
      held: 0,
      rows: 0,
      logRecords: 0,
      dataPoints: 0,
    };
    const record = (span: SpanRecord, place: Place) => {
      outcome.format ??= place.format;
      outcome.held++;
      if (leaveOut?.spans?.[outcome.held - 1]) return;
      outcome.rows++;
      if (needs.index) rows.add(reading.ids, place.start, place.line);
      if (needs.likeness) rows.addLikeness(span, place);
      if (needs.visit) visitor.record(span, place);
    };
    let signalsHeld = 0;
    const counted = <Item extends LogRecord | DataPoint>(
      count: "logRecords" | "dataPoints",
      visit?: (record: Item, place: Place) => void,
    ) =>
      visit &&
      ((record: Item, place: Place) => {
        outcome.format ??= place.format;
        if (leaveOut?.signals?.[signalsHeld++]) return;
        outcome[count]++;
        if (needs.likeness) pushSignalKey(signalKeys, record);
        if (needs.visit) visit.call(visitor, record, place);
      });
    const sink = { record, log: counted("logRecords", visitor.log), point: counted("dataPoints", visitor.point) };
    const reading = new ChunkReader(file, sink, options);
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
    const result = needs.visit ? visitor.finish() : undefined;
    return { ...outcome, file, problems, damage, otherSignal, rowData, signalKeys: signalKeys.take(), result };
  };
}
