import { memoize } from "#common";
import {
  type Attributes,
  type AttributeValue,
  type InstrumentationScope,
  SPAN_KINDS,
  type SpanEvent,
  type SpanLink,
  type SpanRecord,
  STATUS_CODES,
  type Timestamp,
  WholeDouble,
} from "../record.js";
import { perShared } from "../shared.js";
import { nanosOf } from "../time.js";
import { type ExactRecord, OTLP_FIELDS, unknownFieldsOf } from "../unknown-fields.js";
import { toBase64 } from "./base64.js";
import { toPythonJson } from "./python-json.js";

/** That of the OpenTelemetry SDKs. */
export const USUAL_BATCH_SIZE = 512;
/** Keeps a request under the 4 MiB that many receivers accept, unless one span is larger. */
const FULL_LENGTH = 1 << 20;

const NEEDS_ESCAPE = /[^ !#-[\]-\ud7ff\ue000-\uffff]/;

/** One `ExportTraceServiceRequest` in OTLP/JSON, built span by span. Spans keep their order. */
export class OtlpRequest {
  #text = '{"resourceSpans":[';
  #takenLength = 0;
  #resource = "";
  #scope = "";
  #last: SpanRecord | undefined;
  spans = 0;

  isFull(batchSize: number = USUAL_BATCH_SIZE): boolean {
    return this.spans >= batchSize || this.#takenLength + this.#text.length >= FULL_LENGTH;
  }

  add(record: SpanRecord): void {
    this.#text += this.#lead(record) + spanText(record);
    this.#last = record;
    this.spans++;
  }

  /** Hands over the text so far, which `toString` then leaves out. */
  take(): string {
    const text = this.#text;
    this.#takenLength += text.length;
    this.#text = "";
    return text;
  }

  toString(): string {
    return `${this.#text}${this.#last ? closeResource(this.#last) : ""}]}`;
  }

  /** What goes between the last span and this one: a comma, or the end of one group and the start of the next. */
  #lead(record: SpanRecord): string {
    const last = this.#last;
    const sameResourceObject = last !== undefined && last.resource === record.resource && sameDetails(last, record);
    const resource = sameResourceObject ? this.#resource : resourceText(record);
    const scope = record.scope ? scopeText(record.scope) : "{}";
    const sameResource = last !== undefined && resource === this.#resource && sameDetails(last, record);
    if (sameResource && scope === this.#scope && sameScopeDetails(last, record)) return ",";
    this.#resource = resource;
    this.#scope = scope;
    const openScope = `{"scope":${scope},"spans":[`;
    if (sameResource) return `${closeScope(last)},${openScope}`;
    return `${last ? `${closeResource(last)},` : ""}{"resource":${resource},"scopeSpans":[${openScope}`;
  }
}

/** The records as one request, without the line end. */
export function toOtlpLine(records: Iterable<SpanRecord>): string {
  const request = new OtlpRequest();
  for (const record of records) request.add(record);
  return request.toString();
}

function sameDetails(a: ExactRecord, b: ExactRecord): boolean {
  return (
    a.resource_schema_url === b.resource_schema_url &&
    a.resource_dropped_attributes_count === b.resource_dropped_attributes_count &&
    a.resource_entity_refs === b.resource_entity_refs &&
    a[OTLP_FIELDS]?.resource === b[OTLP_FIELDS]?.resource &&
    a[OTLP_FIELDS]?.resourceSpans === b[OTLP_FIELDS]?.resourceSpans
  );
}

function sameScopeDetails(a: ExactRecord, b: ExactRecord): boolean {
  return a.scope?.schema_url === b.scope?.schema_url && a[OTLP_FIELDS]?.scopeSpans === b[OTLP_FIELDS]?.scopeSpans;
}

const closeGroup = (schemaUrl: string | undefined, unknown: Attributes | undefined): string =>
  `]${optional("schemaUrl", schemaUrl)}${membersText(unknown)}}`;
const closeScope = (record: ExactRecord): string =>
  closeGroup(record.scope?.schema_url, record[OTLP_FIELDS]?.scopeSpans);
const closeResource = (record: ExactRecord): string =>
  closeScope(record) + closeGroup(record.resource_schema_url, record[OTLP_FIELDS]?.resourceSpans);

const resourceAttributes = perShared((resource: Attributes) => listOf("attributes", keyValues(resource)));

function resourceText(record: ExactRecord): string {
  const attributes = record.resource ? resourceAttributes(record.resource) : "";
  const dropped = optional("droppedAttributesCount", record.resource_dropped_attributes_count);
  const entities = record.resource_entity_refs ? `,"entityRefs":${toPythonJson(record.resource_entity_refs)}` : "";
  return braced(attributes + dropped + entities + membersText(record[OTLP_FIELDS]?.resource));
}

const scopeText = perShared((scope: InstrumentationScope) => {
  const known = optional("name", scope.name) + optional("version", scope.version) + attributesText(scope);
  return braced(known + membersText(unknownFieldsOf(scope, "scope")));
});

const KIND_TEXTS = new Map<string, string>(SPAN_KINDS.map((kind, number) => [kind, optional("kind", number)]));

function spanText(record: SpanRecord): string {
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

/** Fields as they were read, each with its leading comma. */
function membersText(fields: Attributes | undefined): string {
  let text = "";
  for (const field in fields) text += `,${quote(field)}:${toPythonJson(fields[field])}`;
  return text;
}

function attributesText(owner: { attributes?: Attributes; dropped_attributes_count?: number }): string {
  const attributes = owner.attributes ? listOf("attributes", keyValues(owner.attributes)) : "";
  return attributes + optional("droppedAttributesCount", owner.dropped_attributes_count);
}

/** The text around a key's value. `join` gives flat strings, where `+` would leave pieces to be copied one by one. */
const labelsOf = memoize((key: string) => {
  const label = (comma: string, opening: string) => [comma, '{"key":', quote(key), ',"value":', opening].join("");
  const labels = (comma: string) => ({
    any: label(comma, ""),
    string: label(comma, '{"stringValue":"'),
    int: label(comma, '{"intValue":"'),
  });
  return { first: labels(""), later: labels(",") };
});

function keyValues(attributes: Attributes): string {
  let text = "";
  for (const key in attributes) {
    const value = attributes[key];
    if (value === undefined) continue;
    const labels = text === "" ? labelsOf(key).first : labelsOf(key).later;
    if (typeof value === "string" && !NEEDS_ESCAPE.test(value)) text += `${labels.string}${value}"}}`;
    else if (Number.isSafeInteger(value)) text += `${labels.int}${value}"}}`;
    else text += `${labels.any}${anyValue(value)}}`;
  }
  return text;
}

function anyValue(value: AttributeValue | undefined): string {
  switch (typeof value) {
    case "string":
      return `{"stringValue":${quote(value)}}`;
    case "boolean":
      return `{"boolValue":${value}}`;
    case "number":
      return Number.isSafeInteger(value) ? `{"intValue":"${value}"}` : doubleValue(value);
    case "bigint":
      // Python's integers have no bound. Past OTLP's, only text keeps every digit.
      return `{"${BigInt.asIntN(64, value) === value ? "intValue" : "stringValue"}":"${value}"}`;
  }
  if (!value) return "{}";
  if (Array.isArray(value)) return listValue("arrayValue", value.map(anyValue).join());
  if (value instanceof WholeDouble) return doubleValue(value.value);
  if (value instanceof Uint8Array) return `{"bytesValue":"${toBase64(value)}"}`;
  return listValue("kvlistValue", keyValues(value));
}

const listValue = (type: string, items: string): string => `{"${type}":${braced(listOf("values", items))}}`;

function doubleValue(value: number): string {
  if (!Number.isFinite(value)) return `{"doubleValue":"${value}"}`;
  return `{"doubleValue":${Object.is(value, -0) ? "-0.0" : value}}`;
}

/** A time or an enum that cannot be converted is written as it was read, so that nothing is lost. */
function timeText(time: Timestamp): string {
  return nanosOf(time) ?? escaped(time);
}

function enumOf(names: readonly string[], name: string): number | string {
  const number = names.indexOf(name);
  if (number >= 0) return number;
  return /^\d{1,9}$/.test(name) ? Number(name) : name;
}

/** A member with its leading comma, or nothing for a default value, which OTLP leaves out. */
function optional(field: string, value: string | number | null | undefined): string {
  return value ? `,"${field}":${typeof value === "string" ? quote(value) : value}` : "";
}

function listOf(field: string, items: string): string {
  return items === "" ? "" : `,"${field}":[${items}]`;
}

const braced = (members: string): string => `{${members.slice(1)}}`;
const escaped = (text: string): string => (NEEDS_ESCAPE.test(text) ? JSON.stringify(text).slice(1, -1) : text);
const quote = (text: string): string => (NEEDS_ESCAPE.test(text) ? JSON.stringify(text) : `"${text}"`);
