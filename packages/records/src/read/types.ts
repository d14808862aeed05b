import type { SpanRecord } from "../record.js";
import type { DataPoint, LogRecord } from "../signals.js";

export type Format = "mirror" | "otlp" | "otlp-protobuf" | "jaeger" | "jaeger-v3" | "tempo" | "console";

/** Something about a span in its file that the record does not show. Only `malformed` means that data was lost. */
export interface Oddity {
  code: "missing-field" | "malformed" | "base64-id" | "snake-case" | "repeated-key" | "whole-double";
  /** A path such as `links[0].span_id`, or an attribute's key. */
  field: string;
  message: string;
}

/** A line or document that gave no record. The message never quotes it. Only an `exact` scan hears of other signals. */
export interface Problem {
  code: "broken" | "not-a-span" | "other-signal";
  line: number;
  message: string;
}

/** How the message ends for a line or message that a crash may have torn. */
export const CUT_SHORT = "is cut short";

/** Where a record was read. One object is reused from record to record. */
export interface Place {
  /** The file's position among the inputs. */
  file: number;
  format: Format;
  /** From 1. In a protobuf file, the number of the message. */
  line: number;
  /** The line on which the enclosing line or document starts. */
  batch: number;
  oddities: readonly Oddity[];
  /** With `exact`: fields that no format defines and the record has no place for, such as `request.tenant`. */
  unkept: readonly string[];
  /** What `microsOf` gives for a span's two times. Both are the one time of a log record, and NaN for a data point. */
  start: number;
  end: number;
  /** Whether every id of a span, those of links too, is hex of the right length and not zero. */
  soundIds: boolean;
}

export interface ReadOptions {
  /** Keeps what rewriting a file needs: `bigint`, `WholeDouble` and unknown fields. */
  exact?: boolean;
  /** The attributes that hold arrays. Jaeger's v1 JSON and Grafana's download of a Tempo trace turn arrays into text, and these are turned back. */
  arrayKeys?: readonly string[];
}

export interface RecordSink {
  record(record: SpanRecord, place: Place): void;
  /** Without these, a signal is passed over unread. Its records have no rows in the index. */
  log?(record: LogRecord, place: Place): void;
  point?(record: DataPoint, place: Place): void;
}
