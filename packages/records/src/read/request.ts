import { SIGNAL_NAMES, SIGNALS } from "../signals.js";
import { unknownFieldsOf } from "../unknown-fields.js";
import { isObject, type JsonObject } from "./json.js";
import { checkDepth, MAX_JSON_DEPTH } from "./limits.js";
import { readResource, readScope, readSpans } from "./otlp.js";
import { readLogRecord } from "./otlp-logs.js";
import { readMetric } from "./otlp-metrics.js";
import type { ChunkReader } from "./reading.js";
import type { Format } from "./types.js";

const REQUEST_FIELDS = SIGNAL_NAMES.map((signal) => SIGNALS[signal].resources);
const ITEM_READERS = { metrics: readMetric, logs: readLogRecord };

export function isRequest(value: JsonObject): boolean {
  return value.resourceSpans !== undefined || value.resourceMetrics !== undefined || value.resourceLogs !== undefined;
}

/** Reads an OTLP export request of any signal. */
export function readRequest(request: JsonObject, format: Format, reading: ChunkReader): void {
  if (reading.exact) reading.passOver(request, "request", REQUEST_FIELDS);
  readSpans(request.resourceSpans, format, reading);
  if (request.resourceMetrics != null && reading.takes("metrics")) readItems(request, "metrics", format, reading);
  if (request.resourceLogs != null && reading.takes("logs")) readItems(request, "logs", format, reading);
}

function readItems(request: JsonObject, signal: keyof typeof ITEM_READERS, format: Format, reading: ChunkReader): void {
  const { resources, scopes, items } = SIGNALS[signal];
  for (const group of reading.objects(request[resources], resources)) {
    const { resource, details } = readResource(group, reading);
    // Unlike a span, these records have no place for fields that OTLP does not define.
    reading.passOver(group, resources, ["resource", scopes, "schemaUrl"]);
    if (isObject(group.resource)) reading.passOver(unknownFieldsOf(group.resource, "resource") ?? {}, "resource", []);
    for (const scopeGroup of reading.objects(group[scopes], scopes)) {
      const origin = { resource, ...details, scope: readScope(scopeGroup, reading, false) };
      reading.passOver(scopeGroup, scopes, ["scope", items, "schemaUrl"]);
      if (isObject(scopeGroup.scope)) reading.passOver(unknownFieldsOf(scopeGroup.scope, "scope") ?? {}, "scope", []);
      for (const item of reading.objects(scopeGroup[items], items)) ITEM_READERS[signal](item, origin, format, reading);
    }
  }
}

/** Reads a request with protobuf's own field names, which some of its JSON printers keep. */
export function readSnakeCaseRequest(request: JsonObject, reading: ChunkReader): void {
  checkDepth(request, MAX_JSON_DEPTH);
  reading.note("snake-case", "resource_spans", "field names are in snake_case, where OTLP has camelCase");
  readRequest(inCamelCase(request) as JsonObject, "otlp", reading);
}

function inCamelCase(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(inCamelCase);
  if (!isObject(value)) return value;
  const camel = (field: string) => field.replace(/_([a-z])/g, (_, letter: string) => letter.toUpperCase());
  return Object.fromEntries(Object.entries(value).map(([field, member]) => [camel(field), inCamelCase(member)]));
}
