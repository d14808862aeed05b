import {
  type Attributes,
  type AttributeValue,
  type InstrumentationScope,
  type Origin,
  SPAN_KINDS,
  type SpanEvent,
  type SpanLink,
  type SpanRecord,
  STATUS_CODES,
  setAttribute,
  type Timestamp,
} from "../record.js";
import { timestampFromNanos } from "../time.js";
import { type ExactRecord, OTLP_FIELDS, type OtlpFields, type Part, unknownFieldsOf } from "../unknown-fields.js";
import { isObject, type JsonObject } from "./json.js";
import { checkDepth } from "./limits.js";
import { readInt, readKeyValues, restoreArray } from "./otlp-values.js";
import type { ChunkReader } from "./reading.js";
import type { Format } from "./types.js";

/** Jaeger adds its own remarks about clock skew and missing parents under this key. */
const JAEGER_WARNINGS = "@jaeger@warnings";

type ResourceDetails = Omit<Origin, "resource" | "scope">;

/** Reads the `resourceSpans` of an export request. */
export function readSpans(resourceSpans: unknown, format: Format, reading: ChunkReader): void {
  for (const group of reading.objects(resourceSpans, "resourceSpans")) {
    const { resource, details } = readResource(group, reading);
    const ofGroup = reading.exact ? withUnknownFields(undefined, group, "resourceSpans") : undefined;
    const ofResource = reading.exact ? withUnknownFields(ofGroup, group.resource, "resource") : undefined;
    const scopeGroups = group.scopeSpans ?? group.instrumentationLibrarySpans;
    if (scopeGroups === undefined && group.spans !== undefined) reading.malformed("scopeSpans", "an array", null);
    for (const scopeGroup of reading.objects(scopeGroups, "scopeSpans")) {
      const scope = readScope(scopeGroup, reading, reading.exact);
      const ofScope = reading.exact ? withUnknownFields(ofResource, scopeGroup, "scopeSpans") : undefined;
      for (const span of reading.objects(scopeGroup.spans, "spans")) {
        const record: ExactRecord = readSpan(span, resource, scope, reading);
        const unknown = reading.exact ? withUnknownFields(ofScope, span.status, "status") : undefined;
        if (unknown) record[OTLP_FIELDS] = unknown;
        if (format === "jaeger-v3") delete record.attributes[JAEGER_WARNINGS];
        if (format === "tempo") restoreArrays(record, reading);
        reading.emit(details ? Object.assign(record, details) : record, format);
      }
    }
  }
}

function restoreArrays(span: SpanRecord, reading: ChunkReader): void {
  for (const { attributes } of [span, ...span.events, ...span.links]) {
    for (const key in attributes) setAttribute(attributes, key, restoreArray(key, attributes[key], reading));
  }
}

export function readResource(
  group: JsonObject,
  reading: ChunkReader,
): { resource?: Attributes; details?: ResourceDetails } {
  const source = reading.object(group.resource, "resource");
  const resource = readAttributesIfAny(source.attributes, "resource.attributes", reading);
  return { resource, details: readResourceDetails(source, group.schemaUrl, reading) };
}

function readResourceDetails(
  resource: JsonObject,
  schemaUrl: unknown,
  reading: ChunkReader,
): ResourceDetails | undefined {
  if (!schemaUrl && !resource.droppedAttributesCount && !resource.entityRefs) return undefined;
  const details: ResourceDetails = {};
  const dropped = reading.count(resource.droppedAttributesCount, "resource.droppedAttributesCount");
  const entities = reading.objects(resource.entityRefs, "resource.entityRefs");
  checkDepth(entities);
  if (schemaUrl) details.resource_schema_url = reading.text(schemaUrl, "schemaUrl");
  if (dropped) details.resource_dropped_attributes_count = dropped;
  if (entities.length > 0) details.resource_entity_refs = entities as AttributeValue[];
  return details;
}

/** OTLP cannot tell an empty resource or scope from none. Taking it for none brings a converted mirror back as it was. */
export function readAttributesIfAny(list: unknown, field: string, reading: ChunkReader): Attributes | undefined {
  return list == null || (Array.isArray(list) && list.length === 0) ? undefined : readKeyValues(list, field, reading);
}

export function readScope(
  group: JsonObject,
  reading: ChunkReader,
  keepsUnknown: boolean,
): InstrumentationScope | undefined {
  const source = reading.object(group.scope ?? group.instrumentationLibrary, "scope");
  const scope: InstrumentationScope = { name: reading.text(source.name, "scope.name") };
  if (source.version) scope.version = reading.text(source.version, "scope.version");
  if (group.schemaUrl) scope.schema_url = reading.text(group.schemaUrl, "schemaUrl");
  const attributes = readAttributesIfAny(source.attributes, "scope.attributes", reading);
  if (attributes) scope.attributes = attributes;
  readDropped(source, scope, reading);
  if (keepsUnknown) keepUnknownFields(source, "scope", scope);
  return Object.values(scope).some(Boolean) ? scope : undefined;
}

function readSpan(
  span: JsonObject,
  resource: SpanRecord["resource"],
  scope: SpanRecord["scope"],
  reading: ChunkReader,
): SpanRecord {
  const status = reading.object(span.status, "status");
  const record: SpanRecord = {
    attributes: readKeyValues(span.attributes, "attributes", reading),
    end: readTime(span.endTimeUnixNano, "endTimeUnixNano", reading),
    events: reading.objects(span.events, "events").map((event) => readEvent(event, reading)),
    kind: reading.member(span.kind ?? 0, "kind", SPAN_KINDS),
    links: reading.objects(span.links, "links").map((link) => readLink(link, reading)),
    name: reading.text(span.name, "name"),
    parent_span_id: reading.parentId(span.parentSpanId, "parentSpanId"),
    span_id: reading.id(span.spanId, "spanId", 16),
    start: readTime(span.startTimeUnixNano, "startTimeUnixNano", reading),
    status: reading.member(status.code ?? 0, "status.code", STATUS_CODES),
    status_message: reading.text(status.message, "status.message") || null,
    trace_id: reading.id(span.traceId, "traceId", 32),
    resource,
    scope,
  };
  readContext(span, record, reading);
  readDropped(span, record, reading);
  const droppedEvents = reading.count(span.droppedEventsCount, "droppedEventsCount");
  const droppedLinks = reading.count(span.droppedLinksCount, "droppedLinksCount");
  if (droppedEvents) record.dropped_events_count = droppedEvents;
  if (droppedLinks) record.dropped_links_count = droppedLinks;
  if (reading.exact) keepUnknownFields(span, "span", record);
  return record;
}

function readEvent(source: JsonObject, reading: ChunkReader): SpanEvent {
  const event: SpanEvent = {
    at: readTime(source.timeUnixNano, "events[].timeUnixNano", reading),
    attributes: readKeyValues(source.attributes, "events[].attributes", reading),
    name: reading.text(source.name, "events[].name"),
  };
  readDropped(source, event, reading);
  if (reading.exact) keepUnknownFields(source, "event", event);
  return event;
}

function readLink(source: JsonObject, reading: ChunkReader): SpanLink {
  const link: SpanLink = {
    attributes: readKeyValues(source.attributes, "links[].attributes", reading),
    span_id: reading.id(source.spanId, "links[].spanId", 16),
    trace_id: reading.id(source.traceId, "links[].traceId", 32),
  };
  readContext(source, link, reading);
  readDropped(source, link, reading);
  if (reading.exact) keepUnknownFields(source, "link", link);
  return link;
}

function readContext(source: JsonObject, target: SpanRecord | SpanLink, reading: ChunkReader): void {
  const flags = reading.count(source.flags, "flags");
  if (flags) target.flags = flags;
  if (source.traceState) target.trace_state = reading.text(source.traceState, "traceState");
}

export function readDropped(
  source: JsonObject,
  target: { dropped_attributes_count?: number },
  reading: ChunkReader,
): void {
  const dropped = reading.count(source.droppedAttributesCount, "droppedAttributesCount");
  if (dropped) target.dropped_attributes_count = dropped;
}

export function readTime(value: unknown, field: string, reading: ChunkReader): Timestamp {
  if (value == null) return reading.requiredText(value, field);
  const nanos = typeof value === "string" ? undefined : readInt(value, reading);
  const given = nanos === undefined ? value : String(BigInt(nanos));
  // Other text stays as it is and shows as an invalid time, but a date would pass for a valid one.
  if (typeof given === "string" && !given.endsWith("Z")) return timestampFromNanos(given);
  reading.malformed(field, "a count of nanoseconds", value);
  return "";
}

function keepUnknownFields(source: JsonObject, part: Part, target: object): void {
  const fields = unknownFieldsOf(source, part);
  if (fields) checkDepth(fields);
  for (const field in fields) setAttribute(target as Attributes, field, fields[field] ?? null);
}

/** `fields`, with the unknown ones of one more part if it has any. */
function withUnknownFields(fields: OtlpFields | undefined, source: unknown, part: keyof OtlpFields) {
  const unknown = isObject(source) ? unknownFieldsOf(source, part) : undefined;
  if (unknown) checkDepth(unknown);
  return unknown ? { ...fields, [part]: unknown } : fields;
}
