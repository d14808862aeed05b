import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { bin, succeed } from "../support/cli.js";
import { collectorBinary, freePort, startCollector } from "../support/collector.js";
import { recording, scratch } from "../support/paths.js";
import { recordsIn } from "../support/records.js";
import { log, point, signalLine, signalsIn } from "../support/signals.js";

beforeAll(() => collectorBinary());

test.each(["proto", "json"])("--listen saves all that a real Collector sends it as %s", async (encoding) => {
  const [spans, signals, output] = [
    recording("backends/sdk-probe.collector.jsonl"),
    ...["in", "out"].map((name) => join(scratch(), name)),
  ];
  writeFileSync(
    signals,
    `${signalLine(point("acme.time", { zone: "eu" }))}\n${signalLine(log("acme.sold", { count: 2 }))}\n`,
  );

  const recorder = spawn(process.execPath, [bin, "record", "-o", output, "--listen", "0"]);
  onTestFinished(() => void recorder.kill("SIGKILL"));
  const [url] = /http:\/\/127\.0\.0\.1:\d+/.exec(await once(recorder.stderr, "data"));
  const endpoint = `127.0.0.1:${await freePort()}`;
  const pipeline = { receivers: ["otlp"], exporters: ["otlp_http"] };
  const collector = await startCollector({
    receivers: { otlp: { protocols: { http: { endpoint } } } },
    exporters: { otlp_http: { endpoint: url, encoding } },
    service: { pipelines: { traces: pipeline, metrics: pipeline, logs: pipeline } },
  });
  onTestFinished(collector.stop);

  await succeed(process.execPath, [bin, "replay", spans, signals, "--endpoint", `http://${endpoint}`]);
  await expect.poll(() => readFileSync(output, "utf8").match(/\n/g)?.length, { timeout: 30_000 }).toBe(3);
  // The Collector is still connected, as it will be in a fleet.
  recorder.kill("SIGTERM");
  expect(await once(recorder, "exit")).toEqual([0, null]);
  expect(await collector.stop()).not.toMatch(/\t(warn|error)\t/);
  expect(await recordsIn(output)).toEqual(await recordsIn(spans));
  expect(signalsIn(output)).toEqual(expect.arrayContaining(signalsIn(signals)));
});
