import { type InstrumentationScope, SPAN_KINDS, type SpanRecord, STATUS_CODES } from "../record.js";
import { normalizeTimestamp } from "../time.js";
import { unknownFieldsOf } from "../unknown-fields.js";
import type { JsonObject } from "./json.js";
import { checkDepth, MAX_JSON_DEPTH } from "./limits.js";
import type { ChunkReader } from "./reading.js";

/** Fields that mark an object as a mirror record, even a damaged one. A log line may have the two ids, and no more. */
export function isMirrorRecord(value: JsonObject): boolean {
  if (value.parent_span_id !== undefined || value.status_message !== undefined) return true;
  return value.span_id !== undefined && (value.start ?? value.end ?? value.kind ?? value.attributes) !== undefined;
}

/**
 * Another tool's JSON may share some of the mirror's names, and say the rest in its own way. Reading it as a damaged
 * mirror record would lose that rest, such as its status or its parent, without a word.
 */
export function isLookAlike(span: JsonObject): boolean {
  const { start, end, status, attributes, events, links, kind } = span;
  if (typeof start === "number" || (typeof status === "object" && status !== null)) return true;
  const isWhole = start && end && status && attributes && events && links && kind && span.parent_span_id !== undefined;
  return (
    !isWhole &&
    (unknownFieldsOf(span, "span") !== undefined ||
      (Array.isArray(attributes) && attributes.length > 0) ||
      hasOwnStatus(span))
  );
}

const hasOwnStatus = ({ status }: JsonObject) => typeof status === "string" && !/unset|ok|error/i.test(status);

/** Makes the parsed line its own record, in place: this is the path that large files take. */
export function readMirror(span: JsonObject, reading: ChunkReader): void {
  // Fields that we do not know are written out again, so they too must be within the limit.
  if (reading.exact) checkDepth(span, MAX_JSON_DEPTH);
  if (span.attributes == null) reading.missing("attributes");
  if (span.events == null) reading.missing("events");
  if (span.links == null) reading.missing("links");
  if (span.kind == null) reading.missing("kind");
  if (span.status == null) reading.missing("status");
  if (span.parent_span_id === undefined) reading.missing("parent_span_id");
  if (span.status_message === undefined) reading.missing("status_message");

  span.attributes = reading.attributes(span.attributes, "attributes");
  span.name = reading.requiredText(span.name, "name");
  span.trace_id = reading.id(span.trace_id, "trace_id", 32);
  span.span_id = reading.id(span.span_id, "span_id", 16);
  span.parent_span_id = reading.parentId(span.parent_span_id, "parent_span_id");
  span.start = normalizeTimestamp(reading.requiredText(span.start, "start"));
  span.end = normalizeTimestamp(reading.requiredText(span.end, "end"));
  span.kind = reading.member(span.kind, "kind", SPAN_KINDS);
  span.status = reading.member(span.status, "status", STATUS_CODES);
  span.status_message = span.status_message == null ? null : reading.text(span.status_message, "status_message");
  span.events = readEach(span.events, "events", readEvent, reading);
  span.links = readEach(span.links, "links", readLink, reading);
  readAdditions(span, reading);
  reading.emit(span as unknown as SpanRecord, "mirror");
}

function readEach(value: unknown, field: string, read: typeof readEvent, reading: ChunkReader): readonly JsonObject[] {
  const items = reading.objects(value, field);
  for (const item of items) read(item, reading);
  return items === value ? items : [...items];
}

function readEvent(event: JsonObject, reading: ChunkReader): void {
  if (event.attributes == null) reading.missing("events[].attributes");
  event.attributes = reading.attributes(event.attributes, "events[].attributes");
  event.at = normalizeTimestamp(reading.requiredText(event.at, "events[].at"));
  event.name = reading.requiredText(event.name, "events[].name");
  if (event.dropped_attributes_count !== undefined) readCount(event, "dropped_attributes_count", reading);
}

function readLink(link: JsonObject, reading: ChunkReader): void {
  if (link.attributes == null) reading.missing("links[].attributes");
  link.attributes = reading.attributes(link.attributes, "links[].attributes");
  link.trace_id = reading.id(link.trace_id, "links[].trace_id", 32);
  link.span_id = reading.id(link.span_id, "links[].span_id", 16);
  if (link.trace_state !== undefined) readText(link, "trace_state", reading);
  if (link.flags !== undefined) readCount(link, "flags", reading);
  if (link.dropped_attributes_count !== undefined) readCount(link, "dropped_attributes_count", reading);
}

/** The optional fields that we add to AG2's twelve. */
function readAdditions(span: JsonObject, reading: ChunkReader): void {
  if (span.resource !== undefined) span.resource = reading.attributes(span.resource, "resource");
  if (span.scope !== undefined) span.scope = readScope(reading.object(span.scope, "scope"), reading);
  if (span.trace_state !== undefined) readText(span, "trace_state", reading);
  if (span.resource_schema_url !== undefined) readText(span, "resource_schema_url", reading);
  if (span.flags !== undefined) readCount(span, "flags", reading);
  if (span.dropped_attributes_count !== undefined) readCount(span, "dropped_attributes_count", reading);
  if (span.dropped_events_count !== undefined) readCount(span, "dropped_events_count", reading);
  if (span.dropped_links_count !== undefined) readCount(span, "dropped_links_count", reading);
  if (span.resource_dropped_attributes_count !== undefined) {
    readCount(span, "resource_dropped_attributes_count", reading);
  }
}

function readScope(scope: JsonObject, reading: ChunkReader): InstrumentationScope {
  scope.name = reading.text(scope.name, "scope.name");
  if (scope.version !== undefined) readText(scope, "version", reading);
  if (scope.schema_url !== undefined) readText(scope, "schema_url", reading);
  if (scope.attributes !== undefined) scope.attributes = reading.attributes(scope.attributes, "scope.attributes");
  if (scope.dropped_attributes_count !== undefined) readCount(scope, "dropped_attributes_count", reading);
  return scope as unknown as InstrumentationScope;
}

function readText(owner: JsonObject, field: string, reading: ChunkReader): void {
  if (typeof owner[field] === "string") return;
  reading.text(owner[field], field);
  delete owner[field];
}

function readCount(owner: JsonObject, field: string, reading: ChunkReader): void {
  owner[field] = reading.count(owner[field], field) ?? 0;
}
