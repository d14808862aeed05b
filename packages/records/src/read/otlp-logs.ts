import type { Origin } from "../record.js";
import type { LogRecord } from "../signals.js";
import type { JsonObject } from "./json.js";
import { readDropped, readTime } from "./otlp.js";
import { readAnyValue, readKeyValues } from "./otlp-values.js";
import type { ChunkReader } from "./reading.js";
import type { Format } from "./types.js";

const FIELDS =
  "timeUnixNano observedTimeUnixNano severityNumber severityText body attributes droppedAttributesCount flags traceId spanId eventName".split(
    " ",
  );

/** In the order of OTLP's numbers. */
const SEVERITIES = [
  "UNSPECIFIED",
  ...["TRACE", "DEBUG", "INFO", "WARN", "ERROR", "FATAL"].flatMap((name) => [name, `${name}2`, `${name}3`, `${name}4`]),
];

export function readLogRecord(source: JsonObject, origin: Origin, format: Format, reading: ChunkReader): void {
  const time = (field: string) => (Number(source[field] ?? 0) === 0 ? "" : readTime(source[field], field, reading));
  const record: LogRecord = {
    name: reading.text(source.eventName, "eventName"),
    attributes: readKeyValues(source.attributes, "attributes", reading),
    body: readAnyValue(source.body, "body", reading, 0) ?? null,
    at: time("timeUnixNano"),
    observed_at: time("observedTimeUnixNano"),
    ...readActiveSpan(source, reading),
    severity_number: readEnum(source.severityNumber, "severityNumber", SEVERITIES, reading),
    severity_text: reading.text(source.severityText, "severityText") || undefined,
    flags: reading.count(source.flags, "flags"),
    ...origin,
  };
  readDropped(source, record, reading);
  if (reading.exact) reading.passOver(source, "log", FIELDS);
  reading.emitLog(record, format);
}

/** Outside any span, some SDKs leave the ids out and others write zeros. */
export function readActiveSpan(source: JsonObject, reading: ChunkReader): Pick<LogRecord, "trace_id" | "span_id"> {
  const read = (field: string, digits: 16 | 32) => {
    const id = reading.id(source[field] ?? "", field, digits).toLowerCase();
    return /^0*$/.test(id) ? null : id;
  };
  return { trace_id: read("traceId", 32), span_id: read("spanId", 16) };
}

/** The number of an enum's member, which may be given by name. Zero is as good as absent. */
export function readEnum(value: unknown, field: string, names: string[], reading: ChunkReader): number | undefined {
  const number = names.indexOf(reading.member(value ?? 0, field, names));
  return reading.count(number < 0 ? value : number, field);
}
