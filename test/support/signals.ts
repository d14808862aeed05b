import { readFileSync } from "node:fs";
import { toOtlpLine } from "#records/core";

const origin = (schema_url) => ({ resource: { "service.name": "shop" }, scope: { name: "lib", schema_url } });

export const point = (name, attributes, { url = undefined, ...more } = {}) => ({
  ...{ name, attributes, description: "", unit: "s", type: "histogram", temporality: 2, exemplars: [] },
  measurement: { count: "1", sum: 1.5 },
  ...origin(url),
  ...more,
});

export const log = (name, attributes, { url = undefined, ...more } = {}) => ({
  ...{ name, attributes, body: null, at: "2026-01-01T00:00:00Z", observed_at: "", trace_id: null, span_id: null },
  ...origin(url),
  ...more,
});

/** One OTLP line for the records of one scope. */
export function signalLine(...records) {
  const { resource, scope } = records[0];
  return toOtlpLine(records.map((record) => ({ ...record, resource, scope })));
}

const plain = (value = {}) => {
  const [[type, inner] = []] = Object.entries(value);
  if (type === "kvlistValue") return fields(inner.values);
  if (type === "arrayValue") return (inner.values ?? []).map(plain);
  return type === "intValue" ? Number(inner) : inner;
};
const fields = (pairs = []) => Object.fromEntries(pairs.map(({ key, value }) => [key, plain(value)]));

/** The log records and data points of a file of OTLP lines, read without Spanwright. */
export function signalsIn(path) {
  const requests = readFileSync(path, "utf8").trim().split("\n").map(JSON.parse);
  const scopes = requests.flatMap((request) => request.resourceMetrics ?? request.resourceLogs ?? []);
  return scopes
    .flatMap((resource) => resource.scopeMetrics ?? resource.scopeLogs)
    .flatMap(({ schemaUrl: url, metrics = [], logRecords = [] }) => [
      ...logRecords.map(({ eventName = "", attributes, body }) => {
        return { name: eventName, attributes: fields(attributes), body: plain(body), url };
      }),
      ...metrics.flatMap(({ name, histogram, sum, gauge, exponentialHistogram }) =>
        (histogram ?? sum ?? gauge ?? exponentialHistogram).dataPoints.map((point) => {
          return { name, attributes: fields(point.attributes), value: point.sum ?? point.asDouble ?? point.asInt, url };
        }),
      ),
    ]);
}

/** A registry whose metric and event were renamed, with one of their keys, between two releases. */
export const RENAMED_SIGNALS = {
  "manifest.yaml":
    "{ name: acme, schema_url: https://acme.example/schemas/2.0.0, prefixes: [acme.], dependencies: [{ name: ag2 }] }",
  "signals.yaml": `
attributes: [{ key: acme.region, type: string, stability: stable, brief: Where. }]
metrics:
  - { name: acme.refund.duration, instrument: histogram, unit: s, stability: stable, brief: How long., attributes: [{ ref: acme.region }] }
events: [{ name: refund.approved, stability: stable, brief: Approved., attributes: [{ ref: acme.region }] }]`,
  "versions.yaml": `
versions:
  - version: 1.0.0
  - version: 2.0.0
    changes:
      - { rename: metrics, from: acme.repay.time, to: acme.refund.duration }
      - { rename: events, from: repay.ok, to: refund.approved }
      - { rename: attributes, from: acme.zone, to: acme.region, on: { metrics: acme.refund.duration, events: refund.approved } }
      - remove: attributes
        definition: { key: acme.zone, type: string, stability: stable, brief: Where. }`,
};
