import { SPAN_KINDS, type SpanRecord, STATUS_CODES } from "../record.js";
import { normalizeTimestamp } from "../time.js";
import { isObject, type JsonObject } from "./json.js";
import type { ChunkReader } from "./reading.js";

/** The exporter prints a trace state as Python's `repr` of a list of these. */
const TRACE_STATE_ENTRY = /\{key=(.*?), value=(.*?)\}/g;

export function isConsoleSpan(value: JsonObject): boolean {
  return isObject(value.context) && value.context.span_id !== undefined;
}

/** Other tools write `context` as the exporter does, and the status in a way of their own. */
export function hasOtherStatus({ status, status_code }: JsonObject): boolean {
  return status === undefined ? status_code !== undefined : !isObject(status) || !("status_code" in status);
}

/** Reads what Python's `ConsoleSpanExporter` prints for one span. */
export function readConsole(span: JsonObject, reading: ChunkReader): void {
  const time = (value: unknown, field: string) => normalizeTimestamp(reading.requiredText(value, field));
  const status = reading.object(span.status, "status");
  const resource = reading.object(span.resource, "resource");
  const record: SpanRecord = {
    attributes: reading.attributes(span.attributes, "attributes"),
    end: time(span.end_time, "end_time"),
    events: reading.objects(span.events, "events").map((event) => ({
      at: time(event.timestamp, "events[].timestamp"),
      attributes: reading.attributes(event.attributes, "events[].attributes"),
      name: reading.text(event.name, "events[].name"),
    })),
    kind: reading.member(span.kind, "kind", SPAN_KINDS),
    links: reading.objects(span.links, "links").map((link) => ({
      attributes: reading.attributes(link.attributes, "links[].attributes"),
      ...readContext(link.context, "links[].context", reading),
    })),
    name: reading.text(span.name, "name"),
    parent_span_id: reading.parentId(span.parent_id, "parent_id"),
    start: time(span.start_time, "start_time"),
    status: reading.member(status.status_code, "status.status_code", STATUS_CODES),
    status_message: reading.text(status.description, "status.description") || null,
    ...readContext(span.context, "context", reading),
    resource: reading.attributes(resource.attributes, "resource.attributes"),
  };
  if (resource.schema_url) record.resource_schema_url = reading.text(resource.schema_url, "resource.schema_url");
  reading.emit(record, "console");
}

function readContext(value: unknown, field: string, reading: ChunkReader) {
  const context = reading.object(value, field);
  const entries = reading.text(context.trace_state, `${field}.trace_state`).matchAll(TRACE_STATE_ENTRY);
  const traceState = Array.from(entries, ([, key, state]) => `${key}=${state}`).join();
  return {
    span_id: reading.id(context.span_id, `${field}.span_id`, 16),
    trace_id: reading.id(context.trace_id, `${field}.trace_id`, 32),
    ...(traceState && { trace_state: traceState }),
  };
}
