import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import fc from "fast-check";
import { readRecords, setAttribute, timestampFromHrTime, toMirrorLine, WholeDouble } from "#records";
import { scratch } from "../../../test/support/paths.js";

export const hex = (number, digits) => number.toString(16).padStart(digits, "0");

export function span(number = 1, fields = {}) {
  return {
    attributes: { n: number },
    end: "2027-01-02T13:11:38Z",
    events: [],
    kind: "INTERNAL",
    links: [],
    name: "work",
    parent_span_id: null,
    span_id: hex(number, 16),
    start: "2027-01-02T13:11:37.206032Z",
    status: "UNSET",
    status_message: null,
    trace_id: "ab".repeat(16),
    ...fields,
  };
}

export const mirror = (...records) => records.map((record) => `${toMirrorLine(record)}\n`).join("");

/** An export request around OTLP/JSON spans, each given ids and times unless it has its own. */
export function request(...spans) {
  const ids = { traceId: "ab".repeat(16), spanId: hex(1, 16) };
  const times = { startTimeUnixNano: "1798895497206032075", endTimeUnixNano: "1798895498000000000" };
  return {
    resourceSpans: [{ scopeSpans: [{ spans: spans.map((own) => ({ ...ids, name: "work", ...times, ...own })) }] }],
  };
}

/** Writes files into a new folder, and gives the folder. */
export function folderOf(files) {
  const folder = scratch();
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

export const fileOf = (content) => join(folderOf({ input: content }), "input");

export async function read(inputs, options = {}) {
  const found = { located: [], problems: [], skipped: [] };
  const listeners = {
    onProblem: (problem) => found.problems.push(problem),
    onSkipped: (file) => found.skipped.push(file),
  };
  for await (const located of readRecords(typeof inputs === "string" ? [inputs] : inputs, { ...listeners, ...options }))
    found.located.push(located);
  return { ...found, records: found.located.map(({ record }) => record) };
}

export const readContent = (content, options = {}) => read(fileOf(content), options);

const text = fc.oneof(
  fc.string({ unit: "grapheme" }),
  fc.constantFrom('": 1.0, "', "\\", "NaN", ": 12345678901234567890,"),
);
const key = fc.oneof(fc.string({ unit: "binary" }), fc.constantFrom("__proto__", "constructor", "a", "b", "7"));
const id = (digits) => fc.bigInt(1n, 16n ** BigInt(digits) - 1n).map((number) => hex(number, digits));

export const timestamps = fc
  .tuple(fc.integer({ min: 0, max: 2 ** 33 }), fc.nat(999_999_999), fc.constantFrom(1, 1000, 1e9))
  .map(([seconds, nanos, grain]) => timestampFromHrTime([seconds, nanos - (nanos % grain)]));

const mapOf = (values) =>
  fc.array(fc.tuple(key, values), { maxLength: 5 }).map((entries) => {
    const map = {};
    for (const [name, value] of entries) setAttribute(map, name, value);
    return map;
  });

const scalars = fc.oneof(
  text,
  fc.boolean(),
  fc.constant(null),
  fc.maxSafeInteger(),
  fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n).filter((number) => !Number.isSafeInteger(Number(number))),
  fc.oneof(fc.double(), fc.nat()).map((number) => (Number.isSafeInteger(number) ? new WholeDouble(number) : number)),
);
const attributes = mapOf(fc.oneof(scalars, scalars, fc.array(scalars, { maxLength: 3 }), mapOf(scalars)));
const filled = text.filter(Boolean);
const count = fc.integer({ min: 1, max: 1023 });
const recordOf = (required, optional) =>
  fc.record({ ...required, ...optional }, { requiredKeys: Object.keys(required), noNullPrototype: true });

/** Records that use all that both the mirror and OTLP can hold. */
export const records = recordOf(
  {
    attributes,
    end: timestamps,
    events: fc.array(recordOf({ at: timestamps, attributes, name: text }, { dropped_attributes_count: count }), {
      maxLength: 2,
    }),
    kind: fc.constantFrom("INTERNAL", "CLIENT", "SERVER", "PRODUCER", "CONSUMER", "UNSPECIFIED"),
    links: fc.array(
      recordOf({ attributes, span_id: id(16), trace_id: id(32) }, { flags: count, trace_state: filled }),
      { maxLength: 2 },
    ),
    name: text,
    parent_span_id: fc.option(id(16)),
    span_id: id(16),
    start: timestamps,
    status: fc.constantFrom("UNSET", "OK", "ERROR"),
    status_message: fc.option(filled),
    trace_id: id(32),
    resource: fc.oneof(
      fc.constant({ "service.name": "a" }),
      attributes.filter((map) => Object.keys(map).length > 0),
    ),
    scope: recordOf({ name: fc.constantFrom("a", "b") }, { version: filled, schema_url: filled }),
  },
  {
    flags: count,
    trace_state: filled,
    resource_schema_url: filled,
    resource_dropped_attributes_count: count,
    dropped_attributes_count: count,
    dropped_events_count: count,
    dropped_links_count: count,
  },
);

const origin = {
  resource: fc.constantFrom({ "service.name": "a" }, { "service.name": "b" }),
  scope: fc.constantFrom({ name: "a" }, { name: "b" }),
};
const activeSpan = { trace_id: fc.option(id(32)), span_id: fc.option(id(16)) };
const long = fc.bigInt(0n, 2n ** 63n - 1n).map(String);
const double = fc.oneof(
  fc.double({ noNaN: true, noDefaultInfinity: true }).map((value) => value + 0),
  fc.constant("NaN"),
);

export const logRecords = recordOf(
  {
    name: text,
    attributes,
    body: fc.oneof(scalars, attributes),
    at: fc.constantFrom("", span().start),
    observed_at: fc.constant(span().end),
    ...activeSpan,
    ...origin,
  },
  {
    severity_number: fc.integer({ min: 1, max: 24 }),
    severity_text: filled,
    flags: count,
    dropped_attributes_count: count,
  },
);

const pointOf = (metric, measurement) =>
  fc.record({
    name: fc.constantFrom("a", "b"),
    description: fc.constantFrom("", 'Says "b".'),
    unit: fc.constantFrom("", "s"),
    attributes,
    measurement: fc.record({ timeUnixNano: long, ...measurement }),
    exemplars: fc.array(fc.record({ attributes, measurement: fc.record({ asDouble: double }), ...activeSpan }), {
      maxLength: 1,
    }),
    ...Object.fromEntries(Object.entries(metric).map(([field, value]) => [field, fc.constant(value)])),
    ...origin,
  });
const some = (item) => fc.array(item, { minLength: 1, maxLength: 3 });

export const dataPoints = fc.oneof(
  pointOf({ type: "gauge", metadata: { kind: "a" } }, { asDouble: double }),
  pointOf({ type: "sum", temporality: 2, monotonic: true }, { asInt: long }),
  pointOf(
    { type: "histogram", temporality: 1 },
    { count: long, bucketCounts: some(long), explicitBounds: some(double) },
  ),
  pointOf(
    { type: "exponentialHistogram" },
    { scale: fc.integer(), positive: fc.record({ offset: fc.integer(), bucketCounts: some(long) }) },
  ),
);

/** A protobuf message as the Collector's file exporter writes it. */
export function framed(message) {
  const length = Buffer.alloc(4);
  length.writeUInt32BE(message.length);
  return Buffer.concat([length, message]);
}

export const SEEDED = { seed: 7, numRuns: 60 };
