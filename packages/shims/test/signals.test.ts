import { readFileSync } from "node:fs";
import { join } from "node:path";
import { InMemoryLogRecordExporter, LoggerProvider, SimpleLogRecordProcessor } from "@opentelemetry/sdk-logs";
import {
  AggregationTemporality,
  InMemoryMetricExporter,
  MeterProvider,
  PeriodicExportingMetricReader,
} from "@opentelemetry/sdk-metrics";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { loadRegistry } from "#registry";
import { ShimLogExporter, ShimMetricExporter } from "#shims";
import { migrateFiles } from "#shims/migrate";
import { writeFiles } from "../../../test/support/registry.js";
import { log, point, RENAMED_SIGNALS, signalLine, signalsIn } from "../../../test/support/signals.js";

const [USAGE, DURATION] = ["gen_ai.client.token.usage", "gen_ai.client.operation.duration"];
const [INPUT, INFERENCE] = ["gen_ai.client.inference.operation.input_tokens", "gen_ai.client.inference.duration"];
const DETAILS = "gen_ai.client.inference.operation.details";
const NEWEST_URL = "https://opentelemetry.io/schemas/semconv-genai-dev/0.1.0-dev";
const of = (operation, more = {}) => ({ "gen_ai.operation.name": operation, ...more });
const descriptions = (counted) => counted.map(({ description }) => description);

async function migrate(lines, to, options = {}) {
  const output = join(writeFiles({ "in.jsonl": lines.join("\n") }), "in.jsonl");
  const report = await migrateFiles([output], { to, output, force: true, ...options });
  return { report, records: signalsIn(output), lines: readFileSync(output, "utf8").trim().split("\n") };
}

describe("migrate", () => {
  const used = (operation, type) => point(USAGE, of(operation, { "gen_ai.system": "xai", "gen_ai.token.type": type }));

  it("splits a metric by operation, leaves what has no new name, and joins it again", async () => {
    const original = signalLine(used("chat", "input"), used("invoke_agent", "input"), used("chat", "output"));
    const up = await migrate([original], "0.1.0");
    expect(up.records[0]).toEqual({
      name: INPUT,
      attributes: of("chat", { "gen_ai.provider.name": "x_ai" }),
      value: 1.5,
      url: NEWEST_URL,
    });
    expect(up.records.map(({ name }) => name)).toEqual([INPUT, USAGE, INPUT.replace("input", "output")]);
    expect(up.report).toMatchObject({ dataPoints: 3, changedDataPoints: 3, spans: 0 });
    expect(descriptions(up.report.unconverted)).toContain(`metric ${USAGE} has no place in the target, and stays`);
    expect((await migrate(up.lines, "1.36")).records).toEqual((await migrate([original], "1.36")).records);
  });

  it("leaves a histogram's buckets and unit, and says so", async () => {
    const measurement = { count: "1", sum: 1.5, explicitBounds: [5], bucketCounts: ["1", "0"] };
    const { report, lines } = await migrate(
      [signalLine(point(DURATION, of("chat"), { unit: "ms", measurement }))],
      "0.1.0",
    );
    expect(lines[0]).toContain('"explicitBounds":[5]');
    expect(descriptions(report.unconverted)).toEqual([
      `metric ${INFERENCE} keeps its unit, where the target has s`,
      `metric ${INFERENCE} keeps its buckets, which are not the target's`,
    ]);
  });

  it("respells a unit, but only on the conventions' metrics", async () => {
    const labels = of("chat", { "gen_ai.token.type": "input" });
    const points = [USAGE, "acme.tokens"].map((name) => point(name, labels, { unit: "tokens" }));
    const { lines } = await migrate([signalLine(...points)], "0.1.0");
    expect(lines.join().match(/"unit":"[^"]*"/g)).toEqual(['"unit":"{token}"', '"unit":"tokens"']);
  });

  it.each(["1.41", "0.1.0"])("counts nothing twice at %s where a library records both names", async (to) => {
    const { records, report } = await migrate(
      [signalLine(point(DURATION, of("chat")), point(INFERENCE, of("chat")))],
      to,
    );
    expect(records.map(({ name }) => name)).toEqual([DURATION, INFERENCE]);
    expect(report.conflicts).toHaveLength(1);
  });

  it("writes a renamed metric under both names with keepOld", async () => {
    const { records } = await migrate([signalLine(used("chat", "input"))], "0.1.0", { keepOld: true });
    expect(records.map(({ name }) => name)).toEqual([USAGE, INPUT]);
    expect(records[0].attributes).toMatchObject({ "gen_ai.system": "xai", "gen_ai.token.type": "input" });
  });

  it("converts a log event's keys and messages, and keeps them structured", async () => {
    const messages = [{ role: "assistant", parts: [{ type: "text", content: "Hi" }] }];
    const attributes = {
      "gen_ai.provider.name": "mistral",
      "gen_ai.output.messages": messages,
      "gen_ai.response.finish_reasons": ["stop"],
    };
    const { records } = await migrate([signalLine(log(DETAILS, attributes, { url: NEWEST_URL }))], "1.41");
    expect(records[0].attributes).toMatchObject({
      "gen_ai.provider.name": "mistral_ai",
      "gen_ai.output.messages": [{ ...messages[0], finish_reason: "stop" }],
      "spanwright.conventions": "gen-ai@1.41",
    });
  });

  it("leaves other libraries' records and plain lines alone, but strips them too", async () => {
    const lines = [
      signalLine(point("http.client.duration", { "az.namespace": "a", question: "What is SECRET?" })),
      signalLine(log("", { "gen_ai.system": "openai" }, { body: "Asked SECRET" }), log("exception", {})),
    ];
    expect((await migrate(lines, "0.1.0")).lines).toEqual(lines);
    expect((await migrate(lines, "0.1.0", { stripContent: true })).lines.join()).not.toContain("SECRET");
  });

  it("adds up the points that only a stripped label told apart", async () => {
    const measured = (sum, bucketCounts) => ({
      count: "1",
      sum,
      min: sum,
      max: sum,
      explicitBounds: [5],
      bucketCounts,
    });
    const asked = (question, more) => point("shop.latency", { question }, more);
    const histograms = [
      asked("a b", { measurement: measured(9, ["0", "1"]) }),
      asked("c d", { measurement: measured(2, ["1", "0"]) }),
    ];
    const gauges = ["a b", "c d"].map((question) => asked(question, { type: "gauge", measurement: { asInt: "1" } }));
    const { lines } = await migrate([signalLine(...histograms), signalLine(...gauges)], "1.41", { stripContent: true });
    const [{ histogram }, { gauge }] = lines.map(
      (line) => JSON.parse(line).resourceMetrics[0].scopeMetrics[0].metrics[0],
    );
    expect(histogram.dataPoints).toEqual([{ ...measured(11, ["1", "1"]), count: "2", min: 2, max: 9 }]);
    expect(gauge.dataPoints).toHaveLength(2);
  });

  it("refuses a log event whose stamp names an unknown version", async () => {
    const line = signalLine(log(DETAILS, { "spanwright.conventions": "gen-ai@9.9" }));
    await expect(migrate([line], "1.41")).rejects.toThrow("unknown version");
  });

  it("follows a user's renames, also of an event that is named by an attribute", async () => {
    const conventions = await loadRegistry(writeFiles(RENAMED_SIGNALS));
    const lines = [
      signalLine(point("acme.repay.time", { "acme.zone": "eu" })),
      signalLine(log("", { "event.name": "repay.ok" })),
    ];
    expect((await migrate(lines, "acme@2.0.0", { conventions })).records).toMatchObject([
      { name: "acme.refund.duration", attributes: { "acme.region": "eu" }, url: "https://acme.example/schemas/2.0.0" },
      { name: "", attributes: { "event.name": "refund.approved" } },
    ]);
  });

  it.each(["1.36", "1.41", "0.1.0"])(
    "keeps every measurement at %s, and changes nothing the second time",
    async (to) => {
      const attributes = fc.record(
        {
          "gen_ai.operation.name": fc.constantFrom("chat", "embeddings", "execute_tool"),
          "gen_ai.system": fc.constantFrom("xai", "gemini"),
          "gen_ai.provider.name": fc.constantFrom("mistral", "x_ai"),
          "gen_ai.token.type": fc.constantFrom("input", "output"),
        },
        { requiredKeys: [], noNullPrototype: true },
      );
      const points = fc.array(fc.tuple(fc.constantFrom(USAGE, DURATION, INPUT, INFERENCE), attributes), {
        minLength: 1,
        maxLength: 4,
      });
      const scopes = fc.sample(points, { seed: 1, numRuns: 150 });
      const once = await migrate(
        scopes.map((some) => signalLine(...some.map(([name, keys]) => point(name, keys)))),
        to,
      );
      expect(once.records).toHaveLength(scopes.flat().length);
      expect((await migrate(once.lines, to)).records).toEqual(once.records);
    },
  );
});

it("ShimMetricExporter hands on metrics in one version, at the temporality that its exporter asks for", async () => {
  const [shimmed, plain] = [0, 1].map(() => new InMemoryMetricExporter(AggregationTemporality.DELTA));
  const exporters = [new ShimMetricExporter(shimmed, { to: "0.1.0", stripContent: true }), plain];
  const provider = new MeterProvider({
    readers: exporters.map((exporter) => new PeriodicExportingMetricReader({ exporter })),
  });
  const usage = provider.getMeter("lib").createHistogram(USAGE);
  usage.record(
    7,
    of("chat", { "gen_ai.token.type": "input", "gen_ai.system": "openai", "gen_ai.input.messages": "Hi" }),
  );
  usage.record(1, of("chat", { "gen_ai.token.type": "output", "gen_ai.input.messages": "Bye" }));
  usage.record(2, of("chat", { "gen_ai.token.type": "output" }));
  await provider.forceFlush();

  const [{ scope, metrics }] = shimmed.getMetrics()[0].scopeMetrics;
  expect(scope.schemaUrl).toBe(NEWEST_URL);
  expect(
    metrics.map(({ descriptor, dataPoints }) => [descriptor.name, dataPoints[0].attributes, dataPoints[0].value.sum]),
  ).toEqual([
    [INPUT, of("chat", { "gen_ai.provider.name": "openai" }), 7],
    [INPUT.replace("input", "output"), of("chat"), 3],
  ]);
  expect(metrics[0].aggregationTemporality).toBe(AggregationTemporality.DELTA);
  expect(plain.getMetrics()[0].scopeMetrics[0].metrics[0].descriptor.name).toBe(USAGE);
  await provider.shutdown();
});

it("ShimLogExporter hands on log events in one version, without their content", async () => {
  const [shimmed, plain] = [0, 1].map(() => new InMemoryLogRecordExporter());
  const exporters = [new ShimLogExporter(shimmed, { to: "1.41", stripContent: true }), plain];
  const provider = new LoggerProvider({
    processors: exporters.map((exporter) => new SimpleLogRecordProcessor({ exporter })),
  });
  const event = { eventName: "gen_ai.user.message", severityNumber: 9, attributes: { "gen_ai.system": "xai" } };
  provider.getLogger("lib").emit({ ...event, body: { role: "user", content: "A SECRET" } });
  await provider.forceFlush();

  const [[converted], [original]] = [shimmed.getFinishedLogRecords(), plain.getFinishedLogRecords()];
  expect(converted).toMatchObject({
    ...event,
    attributes: { "gen_ai.provider.name": "x_ai" },
    hrTime: original.hrTime,
  });
  expect([converted.body, original.body.content]).toEqual([{ role: "user" }, "A SECRET"]);
});
