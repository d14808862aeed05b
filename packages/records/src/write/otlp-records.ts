// The OTLP/JSON text of one record, without its resource and scope.
import { SPAN_KINDS, type SpanEvent, type SpanLink, type SpanRecord, STATUS_CODES } from "../record.js";
import type { DataPoint, Exemplar, LogRecord, Measurement } from "../signals.js";
import { type ExactRecord, OTLP_FIELDS, unknownFieldsOf } from "../unknown-fields.js";
import {
  anyValue,
  attributesText,
  braced,
  enumOf,
  escaped,
  keyValues,
  listOf,
  membersText,
  optional,
  quote,
  timeText,
} from "./otlp-values.js";

const KIND_TEXTS = new Map<string, string>(SPAN_KINDS.map((kind, number) => [kind, optional("kind", number)]));

export function spanText(record: SpanRecord): string {
  let text = `{"traceId":"${escaped(record.trace_id)}","spanId":"${escaped(record.span_id)}`;
  if (record.trace_state) text += `","traceState":"${escaped(record.trace_state)}`;
  if (record.parent_span_id) text += `","parentSpanId":"${escaped(record.parent_span_id)}`;
  text += `","name":"${escaped(record.name)}"${KIND_TEXTS.get(record.kind) ?? optional("kind", enumOf(SPAN_KINDS, record.kind))}`;
  text += `,"startTimeUnixNano":"${timeText(record.start)}","endTimeUnixNano":"${timeText(record.end)}"`;
  text += attributesText(record);
  if (record.events.length > 0) text += listOf("events", record.events.map(eventText).join());
  text += optional("droppedEventsCount", record.dropped_events_count);
  if (record.links.length > 0) text += listOf("links", record.links.map(linkText).join());
  text += optional("droppedLinksCount", record.dropped_links_count);
  text += statusText(record);
  if (record.flags) text += `,"flags":${record.flags}`;
  return `${text}${membersText(unknownFieldsOf(record, "span"))}}`;
}

function statusText({ status, status_message: message, [OTLP_FIELDS]: unknown }: ExactRecord): string {
  if (status === "UNSET" && !message && !unknown) return ',"status":{}';
  const known = optional("message", message) + optional("code", enumOf(STATUS_CODES, status));
  return `,"status":${braced(known + membersText(unknown?.status))}`;
}

function eventText(event: SpanEvent): string {
  const unknown = membersText(unknownFieldsOf(event, "event"));
  return `{"timeUnixNano":"${timeText(event.at)}","name":${quote(event.name)}${attributesText(event)}${unknown}}`;
}

function linkText(link: SpanLink): string {
  const ids = `"traceId":${quote(link.trace_id)},"spanId":${quote(link.span_id)}`;
  const known = ids + optional("traceState", link.trace_state) + attributesText(link) + optional("flags", link.flags);
  return `{${known}${membersText(unknownFieldsOf(link, "link"))}}`;
}

export function logText(log: LogRecord): string {
  const times =
    optional("timeUnixNano", timeText(log.at)) + optional("observedTimeUnixNano", timeText(log.observed_at));
  const severity = optional("severityNumber", log.severity_number) + optional("severityText", log.severity_text);
  const body = log.body === null ? "" : `,"body":${anyValue(log.body)}`;
  const context = optional("flags", log.flags) + activeSpanText(log);
  return braced(times + severity + body + attributesText(log) + context + optional("eventName", log.name));
}

/** The start of a metric, up to its first point. */
export function metricHeading({ name, description, unit, metadata, type, temporality, monotonic }: DataPoint): string {
  const about =
    optional("description", description) + optional("unit", unit) + listOf("metadata", keyValues(metadata ?? {}));
  const aggregation = optional("aggregationTemporality", temporality) + (monotonic ? ',"isMonotonic":true' : "");
  return `{"name":${quote(name)}${about},"${type}":{${`${aggregation},"dataPoints":[`.slice(1)}`;
}

export function pointText(point: DataPoint): string {
  const exemplars = listOf("exemplars", point.exemplars.map(exemplarText).join());
  return braced(attributesText(point) + measurementText(point.measurement) + exemplars);
}

function exemplarText(exemplar: Exemplar): string {
  const attributes = listOf("filteredAttributes", keyValues(exemplar.attributes));
  return braced(attributes + measurementText(exemplar.measurement) + activeSpanText(exemplar));
}

function measurementText(measurement: Measurement): string {
  const members = JSON.stringify(measurement).slice(1, -1);
  return members && `,${members}`;
}

function activeSpanText(owner: LogRecord | Exemplar): string {
  return optional("traceId", owner.trace_id) + optional("spanId", owner.span_id);
}
