import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { copyFile, mkdir, mkdtemp, rename, rm } from "node:fs/promises";
import { createServer } from "node:net";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { promisify } from "node:util";

const BUILDER = "go.opentelemetry.io/collector/cmd/builder@v0.165.0";

/** The path of a real OpenTelemetry Collector. The first call on a machine builds it, which takes Go and some minutes. */
export function collectorBinary() {
  return builtWithGo("otelcol/dist/otelcol", async (go, folder) => {
    await copyFile(new URL("collector-builder.yaml", import.meta.url), join(folder, "builder.yaml"));
    await go("run", BUILDER, "--config", "builder.yaml");
    return "dist/otelcol";
  });
}

/** The path of a program in the tool cache. If it is missing, `build` makes it in an empty folder and names it. */
export async function builtWithGo(name, build) {
  const binary = join(homedir(), ".cache/spanwright", name);
  if (existsSync(binary)) return binary;

  // Built aside and moved into place, so that a suite running beside this one never starts half a program.
  await mkdir(dirname(binary), { recursive: true });
  const cwd = await mkdtemp(`${binary}-build-`);
  try {
    const go = (...args) => promisify(execFile)("go", args, { cwd, maxBuffer: 2 ** 26 });
    await rename(join(cwd, await build(go, cwd)), binary);
  } finally {
    await rm(cwd, { recursive: true, force: true });
  }
  return binary;
}

/**
 * Starts a Collector with these configurations merged, each a file's path or an object, and waits until it is ready.
 * `stop()` makes it flush and exit, and gives its log.
 */
export async function startCollector(...configs) {
  return startDistribution(await collectorBinary(), configs);
}

/** Like `startCollector`, for any program that is built on the Collector. */
export async function startDistribution(binary, configs) {
  const noMetricsPort = { service: { telemetry: { metrics: { level: "none" } } } };
  const uri = (config) => (typeof config === "string" ? `file:${config}` : `yaml:${JSON.stringify(config)}`);
  const args = [noMetricsPort, ...configs].flatMap((config) => ["--config", uri(config)]);
  const child = spawn(binary, args, { stdio: ["ignore", "ignore", "pipe"] });
  const closed = once(child, "close");
  let log = "";
  await new Promise((resolve, reject) => {
    child.stderr.setEncoding("utf8").on("data", (text) => {
      log += text;
      if (log.includes("Everything is ready")) resolve();
    });
    closed.then(() => reject(new Error(`The Collector did not start:\n${log}`)), reject);
  });
  return {
    pid: child.pid,
    async stop() {
      child.kill("SIGTERM");
      await closed;
      return log;
    },
  };
}

/**
 * Starts a Collector that receives OTLP/HTTP on loopback, spans at `url`, and writes it to `output` as JSON lines.
 * `processors` are the names of processors that `configs` define.
 */
export async function startOtlpCollector({ output, processors = [], configs = [] }) {
  const endpoint = `127.0.0.1:${await freePort()}`;
  const pipeline = { receivers: ["otlp"], processors, exporters: ["file"] };
  const collector = await startCollector(...configs, {
    receivers: { otlp: { protocols: { http: { endpoint } } } },
    // With rotation, writes are not buffered. A Collector that is stopped just after it says it is ready does not flush.
    exporters: { file: { path: output, rotation: { max_megabytes: 1024 } } },
    service: { pipelines: { traces: pipeline, metrics: pipeline, logs: pipeline } },
  });
  return { ...collector, url: `http://${endpoint}/v1/traces` };
}

export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}
