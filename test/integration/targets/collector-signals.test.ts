import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { beforeAll, expect, test } from "vitest";
import { generate } from "#generator";
import { STAMP } from "#model";
import { loadRegistry } from "#registry";
import { migrateFiles } from "#shims/migrate";
import { collectorBinary, startOtlpCollector } from "../../support/collector.js";
import { hasShared, scratch, shared } from "../../support/paths.js";
import { writeFiles } from "../../support/registry.js";
import { log, point, RENAMED_SIGNALS, signalLine, signalsIn } from "../../support/signals.js";

const builtIn = await loadRegistry("ag2");

beforeAll(() => collectorBinary());

async function collect(conventions, to, lines) {
  const out = scratch();
  await generate(conventions, { out, targets: ["collector"], semconv: to });
  const [config, output] = [join(out, "collector.yaml"), join(out, "collected.jsonl")];
  const collector = await startOtlpCollector({ output, processors: ["transform/spanwright"], configs: [config] });
  let printed = "";
  try {
    for (const body of lines) {
      const url = collector.url.replace("traces", body.includes('"resourceLogs"') ? "logs" : "metrics");
      const response = await fetch(url, { method: "POST", headers: { "content-type": "application/json" }, body });
      expect(response.status).toBe(200);
    }
  } finally {
    printed = await collector.stop();
  }
  expect(printed.match(/\t(warn|error)\t.*/)?.[0]).toBeUndefined();
  return { output, disclaimed: readFileSync(config, "utf8").match(/^# - .*/gm) };
}

/** `migrate` stamps more, and gives every scope a schema URL. The order of a scope's metrics says nothing. */
function comparable(path) {
  const records = signalsIn(path).map(({ url: _, attributes: { [STAMP]: __, ...attributes }, value, ...rest }) => {
    return { ...rest, value: Number(value ?? 0), attributes: Object.entries(attributes).sort() };
  });
  return records.map((record) => JSON.stringify(record)).sort();
}

const unitsIn = (path) => new Set(readFileSync(path, "utf8").match(/"unit":"[^"]+"/g));

/** The Collector must give what `migrate` gives once the converters that it disclaims are taken out. */
async function expectAgreement(conventions, to, lines) {
  const { output, disclaimed } = await collect(conventions, to, lines);
  const isClaimed = ({ converter, on = {} }) =>
    !disclaimed.some((line) =>
      [`The converter ${converter} `, ...Object.values(on).flat()].every((part) => line.includes(part)),
    );
  const trim = (owner) => ({ ...owner, changes: owner.changes.filter(isClaimed) });
  const registries = conventions.registries.map((registry) => ({
    ...registry,
    versions: registry.versions.map(trim),
    dialects: registry.dialects.map(trim),
    repairs: registry.repairs?.filter(isClaimed),
  }));
  const migrated = join(writeFiles({ "in.jsonl": lines.join("\n") }), "in.jsonl");
  const report = await migrateFiles([migrated], { to, output: migrated, conventions: { ...conventions, registries } });
  expect(comparable(output)).toEqual(comparable(migrated));
  expect(unitsIn(output)).toEqual(unitsIn(migrated));
  expect(readFileSync(output, "utf8")).not.toContain("spanwright.source.");
  return { report, records: signalsIn(output) };
}

test.skipIf(!hasShared).each(["1.36", "1.41", "0.1.0"])(
  "converts the corpus's metrics and logs to %s as migrate does",
  async (to) => {
    const lines = readdirSync(shared("corpus/frameworks"))
      .filter((name) => /\.(metrics|logs)\.jsonl$/.test(name))
      .flatMap((name) => readFileSync(shared("corpus/frameworks", name), "utf8").trim().split("\n"));
    const { report } = await expectAgreement(builtIn, to, lines);
    expect(report.changes.map(({ description }) => description).join()).toContain("gen_ai.system");
  },
);

test.each(["1.36", "0.1.0"])(
  "converts metrics and log events from all of history to %s as migrate does",
  async (to) => {
    const urls = fc.constantFrom(
      undefined,
      ...builtIn.registries[0].versions.slice(-7).map(({ schemaUrl }) => schemaUrl),
    );
    const attributes = fc.record(
      {
        "gen_ai.operation.name": fc.constantFrom("chat", "embeddings", "execute_tool"),
        "gen_ai.system": fc.constantFrom("xai", "gemini"),
        "gen_ai.provider.name": fc.constantFrom("mistral", "x_ai"),
        "gen_ai.usage.input_tokens": fc.constant(5),
        "gen_ai.usage.cache_write.input_tokens": fc.constant(9),
      },
      { requiredKeys: [], noNullPrototype: true },
    );
    const metrics = [
      "operation.duration",
      "inference.duration",
      "inference.operation.input_tokens",
      "operation.time_to_first_chunk",
    ];
    const events = ["inference.operation.details", "operation.exception", "inference.exception"];
    const record = (make, names) =>
      fc
        .tuple(fc.constantFrom(...names), attributes, urls)
        .map(([name, keys, url]) => make(`gen_ai.client.${name}`, keys, { url }));
    const records = fc.sample(fc.oneof(record(point, metrics), record(log, events)), { seed: 1, numRuns: 200 });
    const { report } = await expectAgreement(
      builtIn,
      to,
      records.map((one) => signalLine(one)),
    );
    expect(report.changes.map(({ description }) => description).join()).toMatch(
      /(?=.*metric gen_ai)(?=.*event gen_ai)/,
    );
  },
);

test("follows a user's released renames of a metric and an event", async () => {
  const lines = [
    signalLine(point("acme.repay.time", { "acme.zone": "eu" }), point("acme.repay.time", { "acme.zone": "us" })),
    signalLine(point("acme.repay.time", {}), point("acme.refund.duration", {})),
    signalLine(
      log("repay.ok", { "acme.zone": "eu" }),
      log("", { "event.name": "repay.ok" }),
      log("", {}, { body: "Hi" }),
    ),
  ];
  const { records } = await expectAgreement(await loadRegistry(writeFiles(RENAMED_SIGNALS)), "1.41,acme@2.0.0", lines);
  expect(records).toMatchObject([
    { name: "acme.refund.duration", attributes: { "acme.region": "eu" } },
    { name: "acme.refund.duration", attributes: { "acme.region": "us" } },
    { name: "acme.repay.time" },
    { name: "acme.refund.duration" },
    { name: "refund.approved", attributes: { "acme.region": "eu", [STAMP]: "gen-ai@1.41,acme@2.0.0" } },
    { attributes: { "event.name": "refund.approved" } },
    { body: "Hi" },
  ]);
});

test("updates a scope's schema URL unless a metric in it is left to split", async () => {
  const url = "https://opentelemetry.io/schemas/1.41.0";
  const named = (name) => point(`gen_ai.client.operation.${name}`, { "gen_ai.operation.name": "chat" }, { url });
  const lines = [signalLine(named("time_to_first_chunk")), signalLine(named("time_to_first_chunk"), named("duration"))];
  const { records } = await expectAgreement(builtIn, "0.1.0", lines);
  expect(records.map((record) => record.url)).toEqual([builtIn.registries[0].versions.at(-1).schemaUrl, url, url]);
});
