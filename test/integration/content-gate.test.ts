import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { spanwright } from "../support/cli.js";
import { scratch } from "../support/paths.js";

const SERVICE = `
  const { NodeSDK } = require("@opentelemetry/sdk-node");
  const { HttpInstrumentation } = require("@opentelemetry/instrumentation-http");
  const sdk = new NodeSDK({ instrumentations: [new HttpInstrumentation()] });
  sdk.start();
  const http = require("node:http");
  const { once } = require("node:events");

  async function main() {
    const { TelemetryMiddleware } = await import("spanwright/middleware");
    const middleware = new TelemetryMiddleware({ agentName: "shop" });
    const server = http.createServer(async (request, response) => {
      if (request.url === "/reset") return request.socket.destroy();
      response.statusCode = request.url.startsWith("/broken") ? 500 : 200;
      const lookUp = () => middleware.onToolExecution({ name: "find", arguments: { who: "SECRET" } }, async () => "SECRET");
      response.end(await middleware.onTurn({}, lookUp));
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    for (const path of ["/orders?token=SECRET", "/broken"]) {
      const headers = { "user-agent": "Mozilla/5.0 (X11; Linux x86_64)" };
      const request = http.get({ host: "127.0.0.1", port: server.address().port, path, headers, agent: false });
      const [response] = await once(request, "response");
      await once(response.resume(), "end");
    }
    await once(http.get({ host: "127.0.0.1", port: server.address().port, path: "/reset", agent: false }), "error");
    await once(server.close(), "close");
    await sdk.shutdown();
  }
  main();
`;

/** The SDK's default detectors and `os`. Those for clouds would ask a metadata server. */
const env = {
  OTEL_NODE_RESOURCE_DETECTORS: "env,host,os,process",
  OTEL_METRICS_EXPORTER: "none",
  OTEL_LOGS_EXPORTER: "none",
};

async function gate(file) {
  const args = ["validate", file, "--complete", "--forbid-content", "--fail-on", "warning", "--format", "json"];
  const { status, stdout } = await spanwright(args);
  expect(status, stdout).toBe(0);
  return JSON.parse(stdout);
}

test("a default NodeSDK with HTTP instrumentation passes the documented workflow", async () => {
  const [recorded, stripped] = [join(scratch(), "spans.jsonl"), join(scratch(), "stripped.jsonl")];
  const command = [process.execPath, "--input-type=commonjs", "-e", SERVICE, "SECRET argument"];
  const { status, stderr } = await spanwright(["record", "-o", recorded, "--", ...command], { env });
  expect(status, stderr).toBe(0);

  const report = await gate(recorded);
  expect(report).toMatchObject({ spans: 10, otherSpans: 6, findings: [{ code: "sensitive-text", level: "note" }] });
  for (const key of ["status_message", "process.command_args", "url.full", "user_agent.original"]) {
    expect(report.findings[0].message).toContain(key);
  }

  await spanwright(["migrate", recorded, "--to", "1.41", "--strip-content", "-o", stripped]);
  expect((await gate(stripped)).findings).toEqual([]);
  const text = readFileSync(stripped, "utf8");
  expect(text).not.toContain("SECRET");
  for (const key of ["service.name", "telemetry.sdk.version", "http.request.method"]) expect(text).toContain(key);
});
