import type { Origin } from "../record.js";
import { type DataPoint, type Exemplar, METRIC_TYPES, type Measurement } from "../signals.js";
import type { JsonObject } from "./json.js";
import { readAttributesIfAny } from "./otlp.js";
import { readActiveSpan, readEnum } from "./otlp-logs.js";
import { readDouble, readInt, readKeyValues } from "./otlp-values.js";
import type { ChunkReader } from "./reading.js";
import type { Format } from "./types.js";

/** What a field holds, alone or in a list. OTLP/JSON writes a `long` as text. */
type Layout = "long" | "int" | "double" | { [field: string]: Layout };

const BUCKETS: Layout = { offset: "int", bucketCounts: "long" };
/** The fields of every type of data point, and of an exemplar, that hold only numbers. */
const MEASUREMENT = {
  startTimeUnixNano: "long",
  timeUnixNano: "long",
  asInt: "long",
  asDouble: "double",
  count: "long",
  sum: "double",
  min: "double",
  max: "double",
  bucketCounts: "long",
  explicitBounds: "double",
  scale: "int",
  zeroCount: "long",
  zeroThreshold: "double",
  positive: BUCKETS,
  negative: BUCKETS,
  quantileValues: { quantile: "double", value: "double" },
  flags: "int",
} as const;

const METRIC_FIELDS = ["name", "description", "unit", "metadata", ...METRIC_TYPES];
const DATA_FIELDS = ["dataPoints", "aggregationTemporality", "isMonotonic"];
const POINT_FIELDS = [...Object.keys(MEASUREMENT), "attributes", "exemplars"];
const EXEMPLAR_FIELDS = [...Object.keys(MEASUREMENT), "filteredAttributes", "traceId", "spanId"];
const TEMPORALITIES = ["UNSPECIFIED", "DELTA", "CUMULATIVE"];

/** Gives a record for each of the metric's points. */
export function readMetric(source: JsonObject, origin: Origin, format: Format, reading: ChunkReader): void {
  if (reading.exact) reading.passOver(source, "metric", METRIC_FIELDS);
  const type = METRIC_TYPES.find((name) => source[name] != null);
  if (!type) return;
  const data = reading.object(source[type], type);
  if (reading.exact) reading.passOver(data, type, DATA_FIELDS);
  const metric = {
    name: reading.text(source.name, "name"),
    description: reading.text(source.description, "description"),
    unit: reading.text(source.unit, "unit"),
    type,
    temporality: readEnum(data.aggregationTemporality, "aggregationTemporality", TEMPORALITIES, reading),
    monotonic: type === "sum" ? data.isMonotonic === true : undefined,
    metadata: readAttributesIfAny(source.metadata, "metadata", reading),
    ...origin,
  };
  for (const point of reading.objects(data.dataPoints, "dataPoints")) {
    if (reading.exact) reading.passOver(point, "point", POINT_FIELDS);
    const record: DataPoint = {
      attributes: readKeyValues(point.attributes, "attributes", reading),
      measurement: readMeasurement(point, MEASUREMENT, reading),
      exemplars: reading.objects(point.exemplars, "exemplars").map((exemplar) => readExemplar(exemplar, reading)),
      ...metric,
    };
    reading.emitPoint(record, format);
  }
}

function readExemplar(source: JsonObject, reading: ChunkReader): Exemplar {
  if (reading.exact) reading.passOver(source, "exemplar", EXEMPLAR_FIELDS);
  return {
    attributes: readKeyValues(source.filteredAttributes, "exemplars[].filteredAttributes", reading),
    measurement: readMeasurement(source, MEASUREMENT, reading),
    ...readActiveSpan(source, reading),
  };
}

function readMeasurement(source: JsonObject, layouts: Record<string, Layout>, reading: ChunkReader): Measurement {
  const measurement: Measurement = {};
  for (const field in source) {
    const value = source[field];
    if (value == null || !Object.hasOwn(layouts, field)) continue;
    const read = (item: unknown) => readField(item, field, layouts[field] as Layout, reading);
    measurement[field] = Array.isArray(value) ? value.map(read) : read(value);
  }
  return measurement;
}

function readField(value: unknown, field: string, layout: Layout, reading: ChunkReader): string | number | Measurement {
  if (typeof layout === "object") return readMeasurement(reading.object(value, field), layout, reading);
  if (layout === "long" && typeof value === "string" && /^-?\d{1,20}$/.test(value)) return value;
  const number = layout === "double" ? readDouble(value, undefined, reading) : readInt(value, reading);
  if (number === undefined) reading.malformed(field, "a number", value);
  const plain = typeof number === "object" ? number.value : (number ?? 0);
  if (layout === "long") return String(BigInt(plain));
  return Number.isFinite(Number(plain)) ? Number(plain) : String(plain);
}
