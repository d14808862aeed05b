import { perShared } from "#common";
import type { Attributes, InstrumentationScope, SpanRecord } from "../record.js";
import { type AnyRecord, type DataPoint, type LogRecord, SIGNALS, type SignalName, signalOf } from "../signals.js";
import { type ExactOrigin, OTLP_FIELDS, unknownFieldsOf } from "../unknown-fields.js";
import { logText, metricHeading, pointText, spanText } from "./otlp-records.js";
import { attributesText, braced, keyValues, listOf, membersText, optional } from "./otlp-values.js";
import { toPythonJson } from "./python-json.js";

/** How many spans the OpenTelemetry SDKs export at a time by default. */
export const USUAL_BATCH_SIZE = 512;
/** Keeps a request under the 4 MiB that many receivers accept, unless one record is larger. */
const FULL_LENGTH = 1 << 20;

/** One export request in OTLP/JSON, built from records of one signal. They keep their order. */
export class OtlpRequest {
  readonly signal: SignalName;
  records = 0;
  #text: string;
  #takenLength = 0;
  #resource = "";
  #scope = "";
  /** The heading of the metric whose points are being written. */
  #metric = "";
  #last: ExactOrigin | undefined;

  constructor(signal: SignalName = "traces") {
    this.signal = signal;
    this.#text = `{"${SIGNALS[signal].resources}":[`;
  }

  isFull(batchSize: number = USUAL_BATCH_SIZE): boolean {
    return this.records >= batchSize || this.#takenLength + this.#text.length >= FULL_LENGTH;
  }

  add(record: AnyRecord): void {
    const lead = this.#lead(record);
    if (this.signal === "traces") this.#text += lead + spanText(record as SpanRecord);
    else if (this.signal === "logs") this.#text += lead + logText(record as LogRecord);
    else this.#text += this.#metricLead(record as DataPoint, lead) + pointText(record as DataPoint);
    this.#last = record;
    this.records++;
  }

  /** Hands over the text so far, which `toString` then leaves out. */
  take(): string {
    const text = this.#text;
    this.#takenLength += text.length;
    this.#text = "";
    return text;
  }

  toString(): string {
    return `${this.#text}${this.#closeMetric()}${this.#last ? closeResource(this.#last) : ""}]}`;
  }

  /** What goes between the last record and this one: a comma, or the end of one group and the start of the next. */
  #lead(record: ExactOrigin): string {
    const last = this.#last;
    const sameResourceObject = last !== undefined && last.resource === record.resource && sameDetails(last, record);
    const resource = sameResourceObject ? this.#resource : resourceText(record);
    const scope = record.scope ? scopeText(record.scope) : "{}";
    const sameResource = last !== undefined && resource === this.#resource && sameDetails(last, record);
    if (sameResource && scope === this.#scope && sameScopeDetails(last, record)) return ",";
    this.#resource = resource;
    this.#scope = scope;
    const { scopes, items } = SIGNALS[this.signal];
    const openScope = `{"scope":${scope},"${items}":[`;
    if (sameResource) return `${closeScope(last)},${openScope}`;
    return `${last ? `${closeResource(last)},` : ""}{"resource":${resource},"${scopes}":[${openScope}`;
  }

  /** Points are grouped once more, by their metric. */
  #metricLead(point: DataPoint, lead: string): string {
    const heading = metricHeading(point);
    if (lead === "," && heading === this.#metric) return lead;
    const closing = this.#closeMetric();
    this.#metric = heading;
    return closing + lead + heading;
  }

  #closeMetric(): string {
    return this.#metric && "]}}";
  }
}

/** Records of one signal as one request, without the line end. */
export function toOtlpLine(records: Iterable<AnyRecord>): string {
  const all = [...records];
  const request = new OtlpRequest(all[0] && signalOf(all[0]));
  for (const record of all) request.add(record);
  return request.toString();
}

function sameDetails(a: ExactOrigin, b: ExactOrigin): boolean {
  return (
    a.resource_schema_url === b.resource_schema_url &&
    a.resource_dropped_attributes_count === b.resource_dropped_attributes_count &&
    a.resource_entity_refs === b.resource_entity_refs &&
    a[OTLP_FIELDS]?.resource === b[OTLP_FIELDS]?.resource &&
    a[OTLP_FIELDS]?.resourceSpans === b[OTLP_FIELDS]?.resourceSpans
  );
}

function sameScopeDetails(a: ExactOrigin, b: ExactOrigin): boolean {
  return a.scope?.schema_url === b.scope?.schema_url && a[OTLP_FIELDS]?.scopeSpans === b[OTLP_FIELDS]?.scopeSpans;
}

const closeGroup = (schemaUrl: string | undefined, unknown: Attributes | undefined): string =>
  `]${optional("schemaUrl", schemaUrl)}${membersText(unknown)}}`;
const closeScope = (record: ExactOrigin): string =>
  closeGroup(record.scope?.schema_url, record[OTLP_FIELDS]?.scopeSpans);
const closeResource = (record: ExactOrigin): string =>
  closeScope(record) + closeGroup(record.resource_schema_url, record[OTLP_FIELDS]?.resourceSpans);

const resourceAttributes = perShared((resource: Attributes) => listOf("attributes", keyValues(resource)));

function resourceText(record: ExactOrigin): string {
  const attributes = record.resource ? resourceAttributes(record.resource) : "";
  const dropped = optional("droppedAttributesCount", record.resource_dropped_attributes_count);
  const entities = record.resource_entity_refs ? `,"entityRefs":${toPythonJson(record.resource_entity_refs)}` : "";
  return braced(attributes + dropped + entities + membersText(record[OTLP_FIELDS]?.resource));
}

const scopeText = perShared((scope: InstrumentationScope) => {
  const known = optional("name", scope.name) + optional("version", scope.version) + attributesText(scope);
  return braced(known + membersText(unknownFieldsOf(scope, "scope")));
});
