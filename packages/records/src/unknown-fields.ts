import type { SpanRecord } from "./record.js";

const RECORD_FIELDS = Object.keys({
  attributes: true,
  end: true,
  events: true,
  kind: true,
  links: true,
  name: true,
  parent_span_id: true,
  span_id: true,
  start: true,
  status: true,
  status_message: true,
  trace_id: true,
  resource: true,
  resource_schema_url: true,
  resource_dropped_attributes_count: true,
  resource_entity_refs: true,
  scope: true,
  trace_state: true,
  flags: true,
  dropped_attributes_count: true,
  dropped_events_count: true,
  dropped_links_count: true,
} satisfies Record<keyof SpanRecord, true>);

const OTLP_SPAN_FIELDS = [
  "traceId",
  "spanId",
  "traceState",
  "parentSpanId",
  "startTimeUnixNano",
  "endTimeUnixNano",
  "droppedAttributesCount",
  "droppedEventsCount",
  "droppedLinksCount",
];

const KNOWN_FIELDS = new Set([...RECORD_FIELDS, ...OTLP_SPAN_FIELDS]);

/** A span's field that neither the mirror nor OTLP defines. Rewriting a file carries those over. */
export function isUnknownField(field: string): boolean {
  return !KNOWN_FIELDS.has(field);
}
