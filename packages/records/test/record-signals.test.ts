import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { Client, credentials } from "@grpc/grpc-js";
import { expect, onTestFinished, test } from "vitest";
import { bin, spanwright } from "../../../test/support/cli.js";
import { folderOf, read, request } from "./support.js";

/** The stock SDK, which takes its exporters from the environment. */
const ALL_SIGNALS = [
  process.execPath,
  "--input-type=module",
  "-e",
  `import { metrics, trace } from "@opentelemetry/api";
  import { logs } from "@opentelemetry/api-logs";
  import { NodeSDK } from "@opentelemetry/sdk-node";
  const sdk = new NodeSDK({ autoDetectResources: false });
  sdk.start();
  trace.getTracer("shop").startSpan("sell").end();
  metrics.getMeter("shop").createHistogram("price").record(2.5);
  for (const body of ["a", "b"]) logs.getLogger("shop").emit({ body });
  await sdk.shutdown();`,
];

const signalsIn = (file) =>
  readFileSync(file, "utf8")
    .match(/(?<=^\{"resource)\w+/gm)
    .sort();

test.each(["grpc", "http/protobuf", "http/json"])("all three signals arrive over %s, in one file", async (protocol) => {
  const output = join(folderOf({}), "run.jsonl");
  const env = { OTEL_EXPORTER_OTLP_PROTOCOL: protocol, OTEL_EXPORTER_OTLP_COMPRESSION: "gzip" };
  const { status, stderr } = await spanwright(["record", "-o", output, "--", ...ALL_SIGNALS], { env });
  expect([status, stderr]).toEqual([0, `Recorded 1 span, 1 data point and 2 log records in ${output}.\n`]);
  expect(signalsIn(output)).toEqual(["Logs", "Metrics", "Spans"]);
  expect(await read(output)).toMatchObject({ records: [{ name: "sell" }], problems: [] });
});

test("--signals leaves the others out, and a wrong name is refused", async () => {
  const output = join(folderOf({}), "run.jsonl");
  await spanwright(["record", "-o", output, "--signals", "traces", "--", ...ALL_SIGNALS]);
  expect(signalsIn(output)).toEqual(["Spans"]);
  const wrong = await spanwright(["record", "-o", output, "--signals", "spans", "--", "true"]);
  expect(wrong).toMatchObject({ status: 2, stderr: expect.stringContaining("traces, metrics, logs") });
});

async function listen(output = join(folderOf({}), "live/run.jsonl")) {
  const child = spawn(process.execPath, [bin, "record", "-o", output, "--listen", "0"]);
  onTestFinished(() => void child.kill("SIGKILL"));
  const [url] = /http:\/\/127\.0\.0\.1:\d+/.exec(await once(child.stderr, "data"));
  const ended = Promise.all([once(child, "exit"), text(child.stderr)]).then(([[status], stderr]) => ({
    status,
    stderr,
  }));
  const headers = { "content-type": "application/json", connection: "close" };
  const post = () => fetch(`${url}/v1/traces`, { method: "POST", headers, body: JSON.stringify(request({})) });
  return { output, url, child, ended, post };
}

test("--listen writes a private file as data arrives, until it is stopped", async () => {
  const { output, url, child, ended, post } = await listen();
  await post();
  expect([(await read(output)).records.length, statSync(output).mode & 0o777]).toEqual([1, 0o600]);

  const second = await spanwright(["record", "-o", output, "--listen", new URL(url).host]);
  expect([second.status, second.stderr, signalsIn(output)]).toEqual([
    2,
    expect.stringContaining("EADDRINUSE"),
    ["Spans"],
  ]);
  child.kill("SIGTERM");
  expect(await ended).toEqual({ status: 0, stderr: `Recorded 1 span in ${output}.\n` });
});

test("--listen makes private a file that was there", async () => {
  const { output } = await listen(join(folderOf({ "run.jsonl": "" }), "run.jsonl"));
  expect(statSync(output).mode & 0o777).toBe(0o600);
});

test("--listen stops, and tells the sender, when the file cannot be written", async () => {
  const { ended, post } = await listen("/dev/full");
  expect((await post()).status).toBe(503);
  expect(await ended).toMatchObject({ status: 2, stderr: expect.stringContaining("cannot be written") });
});

test("a gRPC request that is not OTLP fails the recording", async () => {
  const { url, child, ended } = await listen();
  const client = new Client(new URL(url).host, credentials.createInsecure(), { "grpc.enable_http_proxy": 0 });
  const path = "/opentelemetry.proto.collector.logs.v1.LogsService/Export";
  const error = await new Promise((resolve) => client.makeUnaryRequest(path, Buffer.from, String, "\n\u007f", resolve));
  client.close();
  child.kill("SIGINT");
  expect(error.details).toBe("the body was not OTLP protobuf");
  expect(await ended).toMatchObject({ status: 2, stderr: expect.stringContaining("Refused 1 request") });
});
