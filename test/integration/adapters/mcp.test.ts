import { once } from "node:events";
import { createServer } from "node:http";
import { Client as ClientV2 } from "@modelcontextprotocol/client";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { InMemoryTransport } from "@modelcontextprotocol/sdk/inMemory.js";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { ListRootsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { McpServer as McpServerV2 } from "@modelcontextprotocol/server";
import { context, createTraceState, propagation, ROOT_CONTEXT, trace } from "@opentelemetry/api";
import { traceMcp } from "spanwright/adapters/mcp";
import { executeTool } from "spanwright/conventions";
import { TelemetryMiddleware } from "spanwright/middleware";
import { createTelemetry } from "spanwright/runtime";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { z } from "zod";
import { useTelemetry } from "../../support/agent-telemetry.js";
import { MARK } from "../../support/model-server.js";

const telemetry = useTelemetry();
const info = { name: "test", version: "1.0.0" };
const answer = { content: [{ type: "text", text: MARK }] };
const weather = { name: "weather", arguments: { city: MARK } };
const work = () => trace.getTracer("application").startSpan("work").end();

function newServer() {
  const server = new McpServer(info);
  const seen = [];
  server.registerTool("weather", { inputSchema: { city: z.string() } }, async (_, { _meta }) => {
    await new Promise(setImmediate);
    seen.push({ meta: _meta, baggage: propagation.getActiveBaggage()?.getEntry("tenant")?.value });
    work();
    return answer;
  });
  server.registerTool("broken", {}, () => Promise.reject(new Error(MARK)));
  server.registerTool("slow", {}, ({ signal }) => once(signal, "abort").then(() => answer));
  server.registerTool("roots", {}, () => server.server.listRoots().then(() => answer));
  server.registerPrompt("greet", { argsSchema: { who: z.string() } }, () => Promise.reject(new Error(MARK)));
  server.registerResource("note", `notes://${MARK}`, {}, (uri) => ({ contents: [{ uri: uri.href, text: MARK }] }));
  return { server, seen };
}

/** A client and a server over Streamable HTTP, so that nothing but the messages joins their spans. */
async function connect(options = {}) {
  const { server, seen } = newServer();
  const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: () => "session-1" });
  await server.connect(traceMcp(transport, options));
  const http = createServer((request, response) => transport.handleRequest(request, response));
  await once(http.listen(0, "127.0.0.1"), "listening");
  const client = new Client(info, { capabilities: { roots: {} } });
  client.setRequestHandler(ListRootsRequestSchema, () => ({ roots: [] }));
  const { port } = http.address();
  await client.connect(traceMcp(new StreamableHTTPClientTransport(new URL(`http://127.0.0.1:${port}/mcp`)), options));
  const stop = () => http.close().closeAllConnections();
  onTestFinished(() => client.close().then(stop));
  return { client, server, seen, port, stop };
}

/** The outline of all but the handshake, once every span has ended and conforms. */
async function tree(options = {}) {
  await telemetry.settled(options);
  return telemetry.tree().filter((line) => !/initialize|server\/discover/.test(line));
}

it("joins a call, its handling and the handler's own work in one trace", async () => {
  const { client, port } = await connect();
  expect(await client.callTool(weather)).toEqual(answer);
  expect(await tree()).toEqual(["tools/call weather", "  tools/call weather", "    work"]);
  const [sent, received] = telemetry.named("tools/call weather");
  const shared = { "gen_ai.tool.name": "weather", "jsonrpc.request.id": "1", "mcp.session.id": "session-1" };
  expect(sent.attributes).toMatchObject({ ...shared, "server.address": "127.0.0.1", "server.port": port });
  expect(received.attributes).toMatchObject({ ...shared, "network.transport": "tcp" });
  expect(received.attributes["mcp.protocol.version"]).toMatch(/^20\d\d-/);
});

it("sends traceparent, tracestate and baggage in _meta, keeps other keys, and leaves the request alone", async () => {
  const { client, seen } = await connect();
  const caller = { traceId: "ab".repeat(16), spanId: "cd".repeat(8), traceFlags: 1, isRemote: true };
  const withState = trace.setSpanContext(ROOT_CONTEXT, { ...caller, traceState: createTraceState("vendor=1") });
  const withBaggage = propagation.setBaggage(withState, propagation.createBaggage({ tenant: { value: "acme" } }));
  await context.with(withBaggage, () => client.callTool({ ...weather, _meta: Object.freeze({ "acme/key": 1 }) }));
  const traceparent = `00-${caller.traceId}-${telemetry.named("tools/call weather")[0].spanContext().spanId}-01`;
  const meta = { "acme/key": 1, traceparent, tracestate: "vendor=1", baggage: "tenant=acme" };
  expect(seen).toEqual([{ meta, baggage: "acme" }]);
});

it("keeps one trace without a propagator", async () => {
  propagation.disable();
  await (await connect()).client.callTool(weather);
  expect(await tree()).toEqual(["tools/call weather", "  tools/call weather", "    work"]);
});

it("keeps parallel calls apart, and nests a request that the server makes", async () => {
  const { client } = await connect();
  await Promise.all([client.callTool(weather), client.callTool({ name: "roots" })]);
  expect(await tree()).toEqual([
    ...["tools/call weather", "  tools/call weather", "    work"],
    ...["tools/call roots", "  tools/call roots", "    roots/list", "      roots/list"],
  ]);
});

it("records arguments, results and resource names only when asked", async () => {
  const { client } = await connect({ captureContent: true, semconv: "0.1.0" });
  await client.callTool(weather);
  await client.readResource({ uri: `notes://${MARK}` });
  await telemetry.settled({ content: true });
  const { attributes } = telemetry.named("tools/call weather")[0];
  expect(JSON.parse(attributes["gen_ai.tool.call.arguments"])).toEqual({ city: MARK });
  expect(JSON.parse(attributes["gen_ai.tool.call.result"])).toEqual(answer.content);
  expect(telemetry.named("resources/read")[0].attributes["mcp.resource.uri"]).toBe(`notes://${MARK}`);
});

describe("failures", () => {
  it("takes isError for one, and still returns the result", async () => {
    const { client } = await connect();
    expect(await client.callTool({ name: "broken" })).toMatchObject({ isError: true });
    expect(await tree()).toEqual(["tools/call broken !tool_error", "  tools/call broken !tool_error"]);
  });

  it("blames the server for its own errors, and not for the caller's", async () => {
    const { client } = await connect({ semconv: "0.1.0" });
    await expect(client.getPrompt({ name: "greet", arguments: { who: MARK } })).rejects.toThrow(MARK);
    await expect(client.readResource({ uri: `unknown://${MARK}` })).rejects.toThrow(MARK);
    expect(await tree()).toEqual([
      ...["prompts/get greet !-32603", "  prompts/get greet !-32603"],
      ...["resources/read !-32602", "  resources/read"],
    ]);
  });

  it.each([
    ["an abort", () => ({ signal: AbortSignal.timeout(200) }), "(cancelled)"],
    ["a timeout", () => ({ timeout: 200 }), "!timeout"],
  ])("ends both sides on %s", async (_, options, ending) => {
    const { client } = await connect();
    await expect(client.callTool({ name: "slow" }, undefined, options())).rejects.toThrow();
    await vi.waitFor(() => expect(telemetry.named("notifications/cancelled")).toHaveLength(2));
    expect((await tree()).sort()).toEqual(
      [
        `tools/call slow ${ending}`,
        "  tools/call slow (cancelled)",
        "  notifications/cancelled",
        "    notifications/cancelled",
      ].sort(),
    );
  });

  it("ends what is pending when the connection closes", async () => {
    const { client, server } = await connect();
    const call = client.callTool({ name: "slow" }).catch((error) => error.code);
    await client.ping();
    await Promise.all([client.close(), server.close()]);
    expect(await call).toBe(-32000);
    expect(await tree()).toEqual(
      expect.arrayContaining(["tools/call slow !connection_closed", "  tools/call slow !connection_closed"]),
    );
  });

  it("ends a call that cannot be sent", async () => {
    const { client, stop } = await connect();
    stop();
    await expect(client.callTool(weather)).rejects.toThrow("fetch failed");
    expect(await tree()).toEqual(["tools/call weather !TypeError"]);
  });
});

describe("inside a tool's span", () => {
  const middleware = () => new TelemetryMiddleware({ agentName: "planner" });

  it.each([
    ["the middleware's", (name, call) => middleware().onToolExecution({ name }, call)],
    ["a builder's", (toolName, call) => executeTool.run(createTelemetry(), { toolName }, call)],
  ])("adds to %s, and makes no second one", async (_, inTool) => {
    const { client } = await connect();
    await inTool("weather", () => client.callTool(weather));
    await inTool("server__broken", () => client.callTool({ name: "broken" }));
    expect(await tree()).toEqual([
      ...["execute_tool weather", "  tools/call weather", "    work"],
      ...["execute_tool server__broken !tool_error", "  tools/call broken !tool_error"],
    ]);
    expect(telemetry.span("execute_tool weather").attributes).toMatchObject({ "mcp.method.name": "tools/call" });
  });

  it("gives another tool's call a span of its own", async () => {
    const { client } = await connect();
    await middleware().onToolExecution({ name: "plan_trip" }, () => client.callTool(weather));
    expect((await tree()).slice(0, 2)).toEqual(["execute_tool plan_trip", "  tools/call weather"]);
  });
});

it("measures operations and sessions, without the names of tools that do not exist", async () => {
  const { client, server } = await connect();
  await client.callTool(weather);
  await client.callTool({ name: "made-up" });
  await Promise.all([client.close(), server.close()]);
  const metrics = await telemetry.metrics();
  const tools = (side) =>
    metrics[`mcp.${side}.operation.duration`].dataPoints.flatMap(
      ({ attributes }) => attributes["gen_ai.tool.name"] ?? [],
    );
  expect([tools("client"), tools("server")]).toEqual([["weather", "made-up"], ["weather"]]);
  for (const side of ["client", "server"])
    expect(metrics[`mcp.${side}.session.duration`].dataPoints[0].value.count).toBe(1);
});

describe("in memory", () => {
  const serverV2 = (openTelemetry = true) => {
    const server = new McpServerV2(info, { openTelemetry });
    server.registerTool("weather", {}, () => work() ?? answer);
    return server;
  };
  const clientV2 = () => new ClientV2(info, { openTelemetry: true });
  const same = (transport) => transport;
  const twice = (transport) => traceMcp(traceMcp(Object.assign(transport, { onmessage() {} })));

  it.each([
    ["version 2's server", () => [new Client(info), traceMcp, serverV2(), same]],
    ["version 2's server on a traced transport", () => [new Client(info), traceMcp, serverV2(), traceMcp]],
    ["version 2 without its own tracing", () => [new ClientV2(info), traceMcp, serverV2(false), traceMcp]],
    ["version 2's client", () => [clientV2(), same, newServer().server, traceMcp]],
    ["version 2's client on a traced transport", () => [clientV2(), traceMcp, newServer().server, traceMcp]],
    ["transports that are traced twice, and had a handler", () => [new Client(info), twice, newServer().server, twice]],
  ])("records each side once with %s", async (_, parties) => {
    const [client, wrapClient, server, wrapServer] = parties();
    const [near, far] = InMemoryTransport.createLinkedPair();
    const deliver = near.send.bind(near);
    near.send = (message) => context.with(ROOT_CONTEXT, () => deliver(message));
    await server.connect(wrapServer(far));
    await client.connect(wrapClient(near));
    await client.callTool(weather);
    expect(await tree()).toEqual(["tools/call weather", "  tools/call weather", "    work"]);
  });

  it.each([
    ["version 1", () => newServer().server],
    ["version 2", () => serverV2(false)],
  ])("ends a call to an unknown method of %s, and keeps its name out of the server's metrics", async (_, server) => {
    const [near, far] = InMemoryTransport.createLinkedPair();
    await server().connect(traceMcp(far, { semconv: "0.1.0" }));
    const client = new Client(info);
    await client.connect(traceMcp(near, { semconv: "0.1.0" }));
    await expect(client.request({ method: "made/up" }, z.object({}))).rejects.toThrow("-32601");
    expect(await tree()).toEqual(["made/up !-32601", "  made/up"]);
    const { dataPoints } = (await telemetry.metrics())["mcp.server.operation.duration"];
    const methods = dataPoints.map(({ attributes }) => attributes["mcp.method.name"]);
    expect(methods).toEqual(["initialize", "notifications/initialized", "_OTHER"]);
  });

  it("does not put an untraced server's later messages in the turn that connected", async () => {
    const [near, far] = InMemoryTransport.createLinkedPair();
    const { server } = newServer();
    await server.connect(far);
    await new TelemetryMiddleware({ agentName: "planner" }).onTurn({}, () => {
      // As a child process's output does.
      far.send = context.bind(context.active(), far.send.bind(far));
      return new Client(info).connect(traceMcp(near));
    });
    await server.server.ping();
    expect(await tree()).toEqual(["invoke_agent planner", "ping"]);
  });

  it("links the span that was active when a message arrived", async () => {
    const [near, far] = InMemoryTransport.createLinkedPair();
    const deliver = near.send.bind(near);
    near.send = (message) =>
      trace
        .getTracer("http")
        .startActiveSpan("POST", { root: true }, (span) => deliver(message).finally(() => span.end()));
    await newServer().server.connect(traceMcp(far));
    const client = new Client(info);
    await client.connect(traceMcp(near));
    await client.ping();
    await telemetry.settled();
    const [sent, received] = telemetry.named("ping");
    expect(received.parentSpanContext.spanId).toBe(sent.spanContext().spanId);
    expect(received.links.map((link) => link.context)).toEqual([telemetry.named("POST").at(-1).spanContext()]);
  });
});
