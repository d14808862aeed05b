import {
  type Attributes,
  type AttributeValue,
  SPAN_KINDS,
  type SpanEvent,
  type SpanRecord,
  STATUS_CODES,
  setAttribute,
  type Timestamp,
} from "../record.js";
import { timestampFromNanos } from "../time.js";
import type { JsonObject } from "./json.js";
import { readDouble, readInt, restoreArray } from "./otlp-values.js";
import type { ChunkReader } from "./reading.js";

export function isJaegerTrace(value: JsonObject): boolean {
  return value.traceID !== undefined && value.spans !== undefined;
}

/** Reads one trace from Jaeger's v1 API or from its "Download JSON" button. */
export function readJaegerTrace(trace: JsonObject, reading: ChunkReader): void {
  const processes = Object.entries(reading.object(trace.processes, "processes"));
  const resources = new Map(processes.map(([id, process]) => [id, readProcess(process, reading)]));
  for (const span of reading.objects(trace.spans, "spans")) {
    const resource = resources.get(reading.text(span.processID, "processID")) ?? readProcess(span.process, reading);
    reading.emit(readSpan(span, resource, reading), "jaeger");
  }
}

function readProcess(value: unknown, reading: ChunkReader): Attributes {
  const { serviceName, tags } = reading.object(value, "process");
  const name = reading.text(serviceName, "serviceName");
  return { ...(name && { "service.name": name }), ...readTags(tags, "process.tags", reading) };
}

function readSpan(span: JsonObject, resource: Attributes, reading: ChunkReader): SpanRecord {
  const ids = readIds(span, reading);
  const references = reading.objects(span.references, "references");
  const links = references.map((reference) => ({ attributes: {}, ...readIds(reference, reading) }));
  const parentAt = links.findIndex(
    (link, at) => references[at]?.refType === "CHILD_OF" && link.trace_id === ids.trace_id,
  );
  const parent = parentAt < 0 ? undefined : links.splice(parentAt, 1)[0];
  const start = readMicros(span.startTime, "startTime", reading);
  const duration = readMicros(span.duration, "duration", reading);

  // Jaeger keeps what its model has no field for among the tags.
  const {
    "span.kind": kind,
    "otel.status_code": code,
    "otel.status_description": description,
    "otel.library.name": libraryName,
    "otel.library.version": libraryVersion,
    "otel.scope.name": scopeName = libraryName,
    "otel.scope.version": scopeVersion = libraryVersion,
    "w3c.tracestate": traceState,
    ...attributes
  } = readTags(span.tags, "tags", reading);
  const failed = attributes.error === true;
  if (failed) delete attributes.error;

  const record: SpanRecord = {
    attributes,
    end: timeOf(start === undefined || duration === undefined ? undefined : start + duration),
    events: reading.objects(span.logs, "logs").map((log) => readLog(log, reading)),
    kind: reading.member(kind, "span.kind", SPAN_KINDS),
    links,
    name: reading.text(span.operationName, "operationName"),
    parent_span_id: parent?.span_id ?? null,
    start: timeOf(start),
    status: reading.member(code ?? (failed ? "ERROR" : "UNSET"), "otel.status_code", STATUS_CODES),
    status_message: reading.text(description, "otel.status_description") || null,
    ...ids,
    resource,
    scope: { name: reading.text(scopeName, "otel.scope.name") },
  };
  if (scopeVersion && record.scope) record.scope.version = reading.text(scopeVersion, "otel.scope.version");
  if (traceState) record.trace_state = reading.text(traceState, "w3c.tracestate");
  return record;
}

function readIds(source: JsonObject, reading: ChunkReader): Pick<SpanRecord, "span_id" | "trace_id"> {
  // Jaeger leaves out the first half of a trace id when it is zero.
  const traceId = reading.id(source.traceID, "traceID", 32);
  return {
    span_id: reading.id(source.spanID, "spanID", 16),
    trace_id: traceId.length === 16 ? traceId.padStart(32, "0") : traceId,
  };
}

function readLog(log: JsonObject, reading: ChunkReader): SpanEvent {
  const at = timeOf(readMicros(log.timestamp, "logs[].timestamp", reading));
  const attributes = readTags(log.fields, "logs[].fields", reading);
  const name = attributes.event;
  if (typeof name !== "string") return { at, attributes, name: "" };
  delete attributes.event;
  return { at, attributes, name };
}

function readMicros(value: unknown, field: string, reading: ChunkReader): bigint | undefined {
  const micros = readInt(value, reading);
  if (value == null) reading.missing(field);
  else if (micros === undefined) reading.malformed(field, "a count of microseconds", value);
  // A span that ends before it starts has a negative duration, which Jaeger prints as unsigned.
  return micros === undefined ? undefined : BigInt.asIntN(64, BigInt(micros));
}

const timeOf = (micros?: bigint): Timestamp => (micros === undefined ? "" : timestampFromNanos(String(micros * 1000n)));

function readTags(tags: unknown, field: string, reading: ChunkReader): Attributes {
  const attributes: Attributes = {};
  for (const tag of reading.objects(tags, field)) {
    const key = reading.requiredText(tag.key, `${field}[].key`);
    const value = readTagValue(key, tag, reading);
    if (value === undefined) reading.note("malformed", key, `the value of ${key} does not fit its type`);
    else setAttribute(attributes, key, value);
  }
  return attributes;
}

function readTagValue(key: string, { type, value }: JsonObject, reading: ChunkReader): AttributeValue | undefined {
  if (type === "int64") return readInt(value, reading);
  if (type === "float64") return readDouble(value, key, reading);
  if (typeof value === "boolean") return value;
  if (typeof value !== "string") return undefined;
  if (type === "binary") return new Uint8Array(Buffer.from(value, "base64"));
  return restoreArray(key, value, reading);
}
