import { readFileSync } from "node:fs";
import { join } from "node:path";
import {
  JsonLogsSerializer,
  JsonMetricsSerializer,
  ProtobufLogsSerializer,
  ProtobufMetricsSerializer,
} from "@opentelemetry/otlp-transformer";
import { InMemoryLogRecordExporter, LoggerProvider, SimpleLogRecordProcessor } from "@opentelemetry/sdk-logs";
import { AggregationType, MeterProvider, MetricReader } from "@opentelemetry/sdk-metrics";
import fc from "fast-check";
import { globSync } from "tinyglobby";
import { expect, test } from "vitest";
import { eventNameOf, RecordWriter, scan, toOtlpLine } from "#records";
import { migrateFiles } from "#shims/migrate";
import { hasShared, shared } from "../../../test/support/paths.js";
import { encodeMessage } from "../src/protobuf/codec.js";
import { dataPoints, fileOf, folderOf, framed, logRecords, mirror, readContent, SEEDED, span } from "./support.js";

async function readAll(content) {
  const all = [];
  const unkept = [];
  const keep = (record, place) => all.push(record) && unkept.push(...place.unkept);
  const task = { prepare: () => () => ({ record: keep, log: keep, point: keep, finish() {} }) };
  const summary = await scan([fileOf(content)], { task, setup: undefined, exact: true, collect() {} });
  return { all, unkept, summary };
}

function written(records, format = "otlp") {
  const writer = new RecordWriter(format);
  for (const record of records) writer.add(record);
  return Buffer.from(writer.take());
}

test.each(["otlp", "mirror"])("any mix of signals is read back from %s output as it was", async (format) => {
  const mix = fc.array(fc.oneof(logRecords, dataPoints, fc.constant(span())), { minLength: 1, maxLength: 6 });
  const roundTrip = async (records) => {
    expect((await readAll(written(records, format))).all).toEqual(records);
  };
  await fc.assert(fc.asyncProperty(mix, roundTrip), SEEDED);
});

test.each([
  ["logs", logRecords],
  ["metrics", dataPoints],
])("any of the %s reads the same from protobuf", async (signal, records) => {
  const roundTrip = async (record) => {
    const message = encodeMessage(`${signal}Request`, JSON.parse(toOtlpLine([record])));
    expect((await readAll(framed(message))).all).toEqual([record]);
  };
  await fc.assert(fc.asyncProperty(records, roundTrip), SEEDED);
});

test("the SDK's metrics read the same from its two encodings", async () => {
  const reader = new (class extends MetricReader {})();
  const views = [{ instrumentName: "wide", aggregation: { type: AggregationType.EXPONENTIAL_HISTOGRAM } }];
  const meter = new MeterProvider({ readers: [reader], views }).getMeter("shop");
  meter.createCounter("sold", { unit: "{item}" }).add(2, { colour: "red" });
  meter.createUpDownCounter("stock").add(-1.5);
  meter.createGauge("heat").record(0.5);
  for (const name of ["narrow", "wide"]) for (const value of [0.1, 7]) meter.createHistogram(name).record(value);
  const { resourceMetrics } = await reader.collect();

  const { all } = await readAll(framed(ProtobufMetricsSerializer.serializeRequest(resourceMetrics)));
  expect(all).toMatchObject([
    { name: "wide", type: "exponentialHistogram", measurement: { count: "2", min: 0.1 } },
    { name: "sold", unit: "{item}", type: "sum", monotonic: true, temporality: 2, attributes: { colour: "red" } },
    { name: "stock", type: "sum", monotonic: false, measurement: { asDouble: -1.5 } },
    { name: "heat", type: "gauge", scope: { name: "shop" } },
    { name: "narrow", type: "histogram", measurement: { count: "2", sum: 7.1, max: 7 } },
  ]);
  const fromJson = (await readAll(JsonMetricsSerializer.serializeRequest(resourceMetrics))).all;
  expect(fromJson[4].measurement).toEqual(all[4].measurement);
  expect(fromJson[0].measurement.positive).toEqual(all[0].measurement.positive);
});

test("the SDK's logs read the same from its two encodings, and an older event's name is found", async () => {
  const exporter = new InMemoryLogRecordExporter();
  const logger = new LoggerProvider({ processors: [new SimpleLogRecordProcessor({ exporter })] }).getLogger("shop");
  logger.emit({ eventName: "sold", body: { items: ["a"] } });
  logger.emit({ attributes: { "event.name": "older" } });
  logger.emit({ body: "plain", severityNumber: 9, severityText: "INFO" });
  const logs = exporter.getFinishedLogRecords();

  const { all } = await readAll(framed(ProtobufLogsSerializer.serializeRequest(logs)));
  expect(all.map(eventNameOf)).toEqual(["sold", "older", ""]);
  expect(all).toMatchObject([{ body: { items: ["a"] }, span_id: null }, { body: null }, { severity_number: 9 }]);
  expect((await readAll(JsonLogsSerializer.serializeRequest(logs))).all).toEqual(all);
});

test("fields that OTLP does not define are named, since they are not kept", async () => {
  const logRecords = [{ body: { stringValue: "a" }, severityNumber: "SEVERITY_NUMBER_WARN", own: 1 }];
  const request = { resourceLogs: [{ resource: { own: 1 }, scopeLogs: [{ scope: { own: 1 }, logRecords }] }] };
  const { all, unkept } = await readAll(JSON.stringify(request));
  expect([all[0].severity_number, unkept]).toEqual([13, ["resource.own", "scope.own", "log.own"]]);
});

test("a reader of spans passes over the other signals, and a scan counts them", async () => {
  const others = written([
    ...fc.sample(logRecords, { seed: 1, numRuns: 2 }),
    ...fc.sample(dataPoints, { seed: 1, numRuns: 3 }),
  ]);
  const content = mirror(span()) + others;
  expect(await readContent(content, { exact: true })).toMatchObject({ records: [span()], problems: [] });
  expect((await readAll(content)).summary).toMatchObject({ spans: 1, logRecords: 2, dataPoints: 3 });
});

test("records that two files hold count as often as in the one that has most", async () => {
  const pool = [logRecords, dataPoints].flatMap((records) => fc.sample(records, { seed: 3, numRuns: 2 }));
  pool.push({ ...pool[0], body: "at the same moment" }, { ...pool[2], resource: { "service.name": "another" } });
  const files = fc.array(fc.array(fc.constantFrom(...pool), { minLength: 1 }), { minLength: 2, maxLength: 3 });
  const countsOnce = async (contents, canRestart) => {
    const expected = pool.flatMap((record) =>
      Array(Math.max(...contents.map((held) => held.filter((one) => one === record).length))).fill(record),
    );
    let seen = 0;
    const visitor = { record() {}, log: () => seen++, point: () => seen++, finish() {} };
    const forget = () => {
      seen = 0;
    };
    const restart = canRestart ? forget : undefined;
    const inputs = contents.map((held) => fileOf(written(held)));
    const summary = await scan(inputs, { task: { prepare: () => () => visitor }, setup: null, collect() {}, restart });
    expect([seen, summary.logRecords + summary.dataPoints]).toEqual([expected.length, expected.length]);
  };
  await fc.assert(fc.asyncProperty(files, fc.boolean(), countsOnce), { ...SEEDED, numRuns: 30 });
});

test("a rewrite in place keeps the points of an export that a rotation cut in two", async () => {
  const [point] = fc.sample(dataPoints, { seed: 2, numRuns: 1 });
  const at = (name) => written([{ ...point, name, measurement: { ...point.measurement, timeUnixNano: "7" } }]);
  const output = join(folderOf({ "spans.000001.jsonl": at("a"), "spans.jsonl": at("b") }), "spans.jsonl");
  expect(await migrateFiles([output], { to: "1.41", output })).toMatchObject({ dataPoints: 2 });
  expect((await readAll(readFileSync(output))).summary).toMatchObject({ dataPoints: 1 });
});

test("an output among its inputs gives way to the originals, and keeps what only it has", async () => {
  const [log, point] = [logRecords, dataPoints].map((records) => fc.sample(records, { seed: 2, numRuns: 1 })[0]);
  const onlyThere = { ...log, observed_at: span().start };
  const folder = folderOf({ "a.jsonl": written([log, point]), "new.jsonl": written([onlyThere]) });
  const output = join(folder, "new.jsonl");
  for (let run = 0; run < 3; run++) {
    await migrateFiles([folder], { to: "1.41", output });
    expect((await readAll(readFileSync(output))).summary).toMatchObject({ logRecords: 2, dataPoints: 1 });
  }
});

test.skipIf(!hasShared)("the frameworks' logs and metrics are rewritten whole", async () => {
  const files = globSync("*.{logs,metrics}.jsonl", { cwd: shared("corpus/frameworks"), absolute: true });
  expect(files.length).toBeGreaterThan(10);
  for (const file of files) {
    const { all, unkept } = await readAll(readFileSync(file));
    expect([unkept, (await readAll(written(all))).all], file).toEqual([[], all]);
  }
});
