// OpenTelemetry's other two signals, beside spans.
import type { Attributes, AttributeValue, Origin, SpanRecord, Timestamp } from "./record.js";

export interface LogRecord extends Origin {
  /** OTLP's event name. It is empty on a plain log line, and from older SDKs: see `eventNameOf`. */
  name: string;
  attributes: Attributes;
  /** `null` if there is none. */
  body: AttributeValue;
  /** When it happened, and when the SDK saw it. Either is empty if it is not known. */
  at: Timestamp;
  observed_at: Timestamp;
  /** The span that was active, if any. */
  trace_id: string | null;
  span_id: string | null;
  severity_number?: number;
  severity_text?: string;
  flags?: number;
  dropped_attributes_count?: number;
}

/** Times, counts, sums and buckets, under OTLP/JSON's names and in its spelling, as in `{ count: "3", sum: 1.5 }`. */
export interface Measurement {
  [field: string]: string | number | Measurement | (string | number | Measurement)[];
}

/** One measurement behind a data point. Its attributes are those that the point's own leave out. */
export interface Exemplar {
  attributes: Attributes;
  measurement: Measurement;
  trace_id: string | null;
  span_id: string | null;
}

export const METRIC_TYPES = ["gauge", "sum", "histogram", "exponentialHistogram", "summary"] as const;

/** One point of a metric, with all that the metric says of itself. */
export interface DataPoint extends Origin {
  name: string;
  description: string;
  unit: string;
  type: (typeof METRIC_TYPES)[number];
  /** OTLP's number: 1 is delta, and 2 cumulative. */
  temporality?: number;
  /** Whether a sum only grows, as that of a counter does. */
  monotonic?: boolean;
  /** Shared by the metric's points, so never change it in place. */
  metadata?: Attributes;
  attributes: Attributes;
  measurement: Measurement;
  exemplars: Exemplar[];
}

export type AnyRecord = SpanRecord | LogRecord | DataPoint;

/** What OTLP/JSON calls the parts of each signal's messages, and what we call one of its records. */
export const SIGNALS = {
  traces: { resources: "resourceSpans", scopes: "scopeSpans", items: "spans", noun: "span" },
  metrics: { resources: "resourceMetrics", scopes: "scopeMetrics", items: "metrics", noun: "data point" },
  logs: { resources: "resourceLogs", scopes: "scopeLogs", items: "logRecords", noun: "log record" },
} as const;

export type SignalName = keyof typeof SIGNALS;
export const SIGNAL_NAMES = Object.keys(SIGNALS) as SignalName[];

export function signalOf(record: AnyRecord): SignalName {
  if ("kind" in record) return "traces";
  return "measurement" in record ? "metrics" : "logs";
}

/** Where an event had its name before OTLP had a field for it. */
export const EVENT_NAME_KEY = "event.name";

/** The name of a log event, or the empty string for a plain log line. */
export function eventNameOf({ name, attributes }: Pick<LogRecord, "name" | "attributes">): string {
  const older = attributes[EVENT_NAME_KEY];
  return name || (typeof older === "string" ? older : "");
}

/** A log record or a data point in the form of a span, for which detection and conversion are written. */
export function asSpan(record: Partial<LogRecord>, kind: SpanRecord["kind"] = "UNSPECIFIED", name = ""): SpanRecord {
  const { attributes = {}, resource, scope, trace_id, span_id, at = "" } = record;
  const ids = { trace_id: trace_id ?? "", span_id: span_id ?? "", parent_span_id: null };
  const rest = { events: [], links: [], status: "UNSET", status_message: null } satisfies Partial<SpanRecord>;
  return Object.assign({ name, kind, start: at, end: at, attributes, resource, scope }, ids, rest);
}
