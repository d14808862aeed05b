import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { parse } from "yaml";
import { bin, succeed } from "../support/cli.js";
import { collectorBinary, freePort, startCollector, startOtlpCollector } from "../support/collector.js";
import { root, scratch } from "../support/paths.js";
import { recordsIn } from "../support/records.js";

const example = (file) => join(root, "examples/backends", file);
const settingsIn = (file) => parse(readFileSync(example(file), "utf8"));

beforeAll(collectorBinary);

test.each(["http/json", "http/protobuf"])(
  "the example's Collector hands a %s replay to both back ends",
  async (protocol) => {
    const folder = scratch();
    const store = join(folder, "store");
    await succeed(process.execPath, ["examples/hub/main.js", store]);

    // Two more Collectors stand in for Jaeger and Tempo.
    const outputs = ["jaeger", "tempo"].map((name) => join(folder, name));
    const [jaeger, tempo] = await Promise.all(outputs.map((output) => startOtlpCollector({ output })));
    const stopBackEnds = () => Promise.all([jaeger.stop(), tempo.stop()]);
    onTestFinished(stopBackEnds);
    const [grpc, http] = (await Promise.all([freePort(), freePort()])).map((port) => ({
      endpoint: `127.0.0.1:${port}`,
    }));
    const collector = await startCollector(example("collector.yaml"), {
      receivers: { otlp: { protocols: { grpc, http } } },
      exporters: {
        "otlp_http/jaeger": { endpoint: new URL(jaeger.url).origin },
        "otlp_http/tempo": { endpoint: new URL(tempo.url).origin },
      },
    });
    onTestFinished(collector.stop);

    await succeed(process.execPath, [
      bin,
      "replay",
      store,
      "--endpoint",
      `http://${http.endpoint}`,
      "--protocol",
      protocol,
    ]);
    expect(await collector.stop()).not.toMatch(/\t(warn|error)\t/);
    await stopBackEnds();
    for (const output of outputs) expect(await recordsIn(output)).toEqual(await recordsIn(store));
  },
);

test("the Compose file's services, files and addresses agree, and are published on loopback only", () => {
  const { services } = settingsIn("compose.yaml");
  for (const { volumes = [], ports = [] } of Object.values(services)) {
    for (const volume of volumes) expect(settingsIn(volume.split(":")[0])).toBeTypeOf("object");
    for (const port of ports) expect(port).toMatch(/^127\.0\.0\.1:/);
  }
  const { exporters } = settingsIn("collector.yaml");
  const { server, distributor } = settingsIn("tempo.yaml");
  expect(services).toHaveProperty(new URL(exporters["otlp_http/jaeger"].endpoint).hostname);
  expect(exporters["otlp_http/tempo"].endpoint).toBe(
    `http://${distributor.receivers.otlp.protocols.http.endpoint.replace("0.0.0.0", "tempo")}`,
  );
  expect(settingsIn("grafana-datasources.yaml").datasources).toMatchObject([
    { url: `http://tempo:${server.http_listen_port}` },
  ]);
});
