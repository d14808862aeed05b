// Fields that neither the mirror nor OTLP defines. Rewriting a file carries them over.
import { type Attributes, type AttributeValue, type Origin, type SpanRecord, setAttribute } from "./record.js";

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

const counted = ["attributes", "droppedAttributesCount", "dropped_attributes_count"];
const context = ["traceId", "spanId", "traceState", "flags", "trace_id", "span_id", "trace_state"];
const times = ["startTimeUnixNano", "endTimeUnixNano"];

/** By the part of a span that has them, under the names of both formats. */
const KNOWN_FIELDS = {
  span: new Set([
    ...RECORD_FIELDS,
    ...counted,
    ...context,
    ...times,
    "parentSpanId",
    "droppedEventsCount",
    "droppedLinksCount",
  ]),
  event: new Set([...counted, "name", "at", "timeUnixNano"]),
  link: new Set([...counted, ...context]),
  scope: new Set([...counted, "name", "version", "schema_url"]),
  status: new Set(["code", "message"]),
  resource: new Set([...counted, "entityRefs"]),
  scopeSpans: new Set(["scope", "instrumentationLibrary", "spans", "schemaUrl"]),
  resourceSpans: new Set(["resource", "scopeSpans", "instrumentationLibrarySpans", "schemaUrl"]),
};

export type Part = keyof typeof KNOWN_FIELDS;

/** The unknown fields of the parts that only OTLP has an object for. The other parts hold their own. */
export type OtlpFields = { [Name in "status" | "resource" | "scopeSpans" | "resourceSpans"]?: Attributes };

/** Where a record keeps them. A symbol is copied by a spread, and never written to a mirror. */
export const OTLP_FIELDS: unique symbol = Symbol("unknown OTLP fields");

export type ExactOrigin = Origin & { [OTLP_FIELDS]?: OtlpFields };
export type ExactRecord = SpanRecord & ExactOrigin;

export function unknownFieldsOf(owner: object, part: Part): Attributes | undefined {
  const known = KNOWN_FIELDS[part];
  let unknown: Attributes | undefined;
  for (const field in owner) {
    const value = known.has(field) ? undefined : (owner as Attributes)[field];
    if (value === undefined) continue;
    unknown ??= {};
    setAttribute(unknown, field, value);
  }
  return unknown;
}

type FieldTest = (name: string, value: AttributeValue) => boolean;

/** Removes them from the record itself, or only those that are not to `stay`. A name is such as `span.tenant`. */
export function dropUnknownFields(record: ExactRecord, stay: FieldTest = () => false): void {
  const drop = (owner: object, part: Part) => {
    const unknown = unknownFieldsOf(owner, part);
    for (const field in unknown) {
      if (!stay(`${part}.${field}`, unknown[field] ?? null)) delete (owner as Attributes)[field];
    }
  };
  drop(record, "span");
  for (const event of record.events) drop(event, "event");
  for (const link of record.links) drop(link, "link");
  if (record.scope) drop(record.scope, "scope");
  for (const [part, fields] of otlpFieldsOf(record)) drop(fields, part);
}

/** The unknown fields that a mirror has no place for, by part. */
export function otlpFieldsOf(record: ExactRecord): [keyof OtlpFields, Attributes][] {
  const fields = record[OTLP_FIELDS];
  return fields ? (Object.entries(fields) as [keyof OtlpFields, Attributes][]) : [];
}
