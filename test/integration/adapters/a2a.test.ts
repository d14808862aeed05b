import { once } from "node:events";
import { createServer } from "node:http";
import { AgentCard, Message, SendMessageRequest, Task, TaskState } from "@a2a-js/sdk";
import { ClientFactory } from "@a2a-js/sdk/client";
import { AgentEvent, DefaultRequestHandler, InMemoryTaskStore } from "@a2a-js/sdk/server";
import { jsonRpcHandler, restHandler, UserBuilder } from "@a2a-js/sdk/server/express";
import { context, propagation, trace } from "@opentelemetry/api";
import express from "express";
import { traceA2aClient, traceA2aServer } from "spanwright/adapters/a2a";
import { TelemetryMiddleware } from "spanwright/middleware";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { useTelemetry } from "../../support/agent-telemetry.js";
import { MARK } from "../../support/model-server.js";
import { collect } from "./client-scenarios.js";

const telemetry = useTelemetry();
const ask = (scenario, message = {}) =>
  SendMessageRequest.fromJSON({
    message: { messageId: "m1", role: "ROLE_USER", parts: [{ text: scenario }, { text: MARK }], ...message },
  });

/** The request's first part says what the agent does. A slow task works until `finish` resolves. */
function newExecutor(finish) {
  const middleware = new TelemetryMiddleware({ agentName: "atlas" });
  const execute = ({ userMessage, taskId, contextId }, bus) =>
    middleware.onTurn({}, async () => {
      const scenario = userMessage.parts[0].content.value;
      const update = (state) => bus.publish(AgentEvent.statusUpdate({ taskId, contextId, status: { state } }));
      if (scenario === "throw") throw new RangeError(MARK);
      if (scenario === "message") {
        const reply = { messageId: "m2", contextId, role: "ROLE_AGENT", parts: [{ text: MARK }] };
        return bus.publish(AgentEvent.message(Message.fromJSON(reply)));
      }
      bus.publish(AgentEvent.task(Task.fromJSON({ id: taskId, contextId, status: { state: "TASK_STATE_WORKING" } })));
      if (scenario === "slow") await finish;
      update(scenario === "reject" ? TaskState.TASK_STATE_REJECTED : TaskState.TASK_STATE_COMPLETED);
    });
  return { execute, cancelTask: async () => {} };
}

async function connect({ protocolBinding = "JSONRPC", before = (_request, _response, next) => next() } = {}) {
  const quiet = vi.spyOn(console, "error").mockImplementation(() => {});
  const app = express().use(before);
  const http = createServer(app);
  await once(http.listen(0, "127.0.0.1"), "listening");
  const { port } = http.address();
  const supportedInterfaces = [{ url: `http://127.0.0.1:${port}`, protocolBinding, protocolVersion: "1.0" }];
  const card = AgentCard.fromJSON({
    name: "atlas",
    version: "2.0.0",
    capabilities: { streaming: true },
    supportedInterfaces,
  });
  const { promise, resolve: finish } = Promise.withResolvers();
  const requestHandler = traceA2aServer(new DefaultRequestHandler(card, new InMemoryTaskStore(), newExecutor(promise)));
  const serve = protocolBinding === "JSONRPC" ? jsonRpcHandler : restHandler;
  app.use(serve({ requestHandler, userBuilder: UserBuilder.noAuthentication }));
  onTestFinished(() => {
    http.close().closeAllConnections();
    quiet.mockRestore();
  });
  const client = traceA2aClient(await new ClientFactory().createFromAgentCard(card));
  return { client, port, finish, cut: () => http.closeAllConnections() };
}

async function tree() {
  await telemetry.settled();
  return telemetry.tree();
}
const streamed = (ending) => [`SendStreamingMessage${ending}`, "  SendStreamingMessage", "    invoke_agent atlas"];

describe.each(["JSONRPC", "HTTP+JSON"])("over %s", (protocolBinding) => {
  it("gives one trace, with the task and the context that the server made up", async () => {
    const { client, port } = await connect({ protocolBinding });
    const task = await client.sendMessage(ask("task"));
    expect(await tree()).toEqual(["SendMessage", "  SendMessage", "    invoke_agent atlas"]);
    const [sent, received, turn] = telemetry.spans().map(({ attributes }) => attributes);
    const shared = {
      "a2a.task.id": task.id,
      "a2a.task.state": "TASK_STATE_COMPLETED",
      "a2a.message.id": "m1",
      "a2a.protocol.version": "1.0",
      "gen_ai.conversation.id": task.contextId,
      "gen_ai.agent.name": "atlas",
      "gen_ai.agent.version": "2.0.0",
    };
    expect([sent, received]).toMatchObject([{ ...shared, "server.port": port }, shared]);
    expect(turn["gen_ai.conversation.id"]).toBe(task.contextId);
  });

  it("follows a stream to its end", async () => {
    const { client } = await connect({ protocolBinding });
    const events = await collect(client.sendMessageStream(ask("task", { contextId: "k1" })));
    expect(events.map(({ payload }) => payload.$case)).toEqual(["task", "statusUpdate"]);
    expect(await tree()).toEqual(streamed(""));
    for (const { attributes } of telemetry.named("SendStreamingMessage")) {
      expect(attributes).toMatchObject({ "a2a.task.state": "TASK_STATE_COMPLETED", "gen_ai.conversation.id": "k1" });
    }
  });

  it("names a protocol error by its reason", async () => {
    const { client } = await connect({ protocolBinding });
    await expect(client.getTask({ id: "t0", tenant: "" })).rejects.toThrow("t0");
    expect(await tree()).toEqual(["GetTask !TASK_NOT_FOUND", "  GetTask !TASK_NOT_FOUND"]);
    expect(telemetry.spans()[0].attributes["a2a.task.id"]).toBe("t0");
  });
});

it("names no task when the answer is a plain message", async () => {
  await (await connect()).client.sendMessage(ask("message"));
  await telemetry.settled();
  expect(telemetry.spans().map(({ attributes }) => attributes["a2a.task.id"])).toEqual([
    undefined,
    undefined,
    undefined,
  ]);
});

it("nests under the caller's tool, in a conversation of its own, and sends baggage beside the caller's headers", async () => {
  const headers = [];
  const { client } = await connect({ before: (request, _, next) => headers.push(request.headers) && next() });
  const planner = new TelemetryMiddleware({ agentName: "planner" });
  const options = Object.freeze({ serviceParameters: Object.freeze({ "x-acme": "1" }) });
  const baggage = propagation.setBaggage(context.active(), propagation.createBaggage({ tenant: { value: "acme" } }));
  await context.with(baggage, () =>
    planner.onTurn({ conversationId: "outer" }, () =>
      planner.onToolExecution({ name: "ask" }, () => traceA2aClient(client).sendMessage(ask("task"), options)),
    ),
  );
  expect(await tree()).toEqual([
    "invoke_agent planner",
    "  execute_tool ask",
    "    SendMessage",
    "      SendMessage",
    "        invoke_agent atlas",
  ]);
  expect(headers).toMatchObject([{ "x-acme": "1", baggage: "tenant=acme" }]);
});

it("starts no span for a stream that is never read", async () => {
  const { client } = await connect();
  client.sendMessageStream(ask("task"));
  await client.sendMessage(ask("task"));
  expect(await tree()).toEqual(["SendMessage", "  SendMessage", "    invoke_agent atlas"]);
});

it("nests under the span of HTTP instrumentation", async () => {
  const before = (request, response, next) =>
    trace
      .getTracer("http")
      .startActiveSpan("POST", {}, propagation.extract(context.active(), request.headers), (span) => {
        response.on("finish", () => span.end());
        next();
      });
  await (await connect({ before })).client.sendMessage(ask("task"));
  expect(await tree()).toEqual(["SendMessage", "  POST", "    SendMessage", "      invoke_agent atlas"]);
});

describe("failures", () => {
  it("shows an executor's exception, which the SDK turns into a failed task; fetching that task succeeds", async () => {
    const { client } = await connect();
    const { id, status } = await client.sendMessage(ask("throw"));
    expect(status.state).toBe(TaskState.TASK_STATE_FAILED);
    await client.getTask({ id, tenant: "" });
    expect(await tree()).toEqual([
      ...["SendMessage !TASK_STATE_FAILED", "  SendMessage !RangeError", "    invoke_agent atlas !RangeError"],
      ...["GetTask", "  GetTask"],
    ]);
  });

  it("takes a rejected task for one", async () => {
    await (await connect()).client.sendMessage(ask("reject"));
    expect((await tree())[0]).toBe("SendMessage !TASK_STATE_REJECTED");
  });

  it("ends on an HTTP error", async () => {
    const { client } = await connect({ before: (_, response) => response.status(503).send(MARK) });
    await expect(client.sendMessage(ask("task"))).rejects.toThrow("503");
    expect(await tree()).toEqual([expect.stringMatching(/^SendMessage !\w+$/)]);
  });

  it("ends on break", async () => {
    const { client, finish } = await connect();
    for await (const _ of client.sendMessageStream(ask("slow"))) break;
    finish();
    expect(await tree()).toEqual(streamed(" (cancelled)"));
  });

  it("ends on an abort, though nobody reads on", async () => {
    const { client, finish } = await connect();
    const controller = new AbortController();
    await client.sendMessageStream(ask("slow"), { signal: controller.signal }).next();
    controller.abort(new Error(MARK));
    finish();
    expect(await tree()).toEqual(streamed(" (cancelled)"));
  });

  it("ends on a dropped socket", async () => {
    const { client, finish, cut } = await connect();
    const events = client.sendMessageStream(ask("slow"));
    await events.next();
    cut();
    await expect(events.next()).rejects.toThrow("terminated");
    finish();
    expect(await tree()).toEqual(streamed(" !TypeError"));
  });
});
