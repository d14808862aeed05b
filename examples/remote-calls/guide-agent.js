// An A2A agent on loopback. It tells its parent process where it listens, and stops when that lets go.
import { once } from "node:events";
import { AgentCard, Task } from "@a2a-js/sdk";
import { AgentEvent, DefaultRequestHandler, InMemoryTaskStore } from "@a2a-js/sdk/server";
import { agentCardHandler, jsonRpcHandler, UserBuilder } from "@a2a-js/sdk/server/express";
import express from "express";
import { traceA2aServer } from "spanwright/adapters/a2a";
import { TelemetryMiddleware } from "spanwright/middleware";
import { FileStore } from "spanwright/mirror";
import { complete } from "../mock-model.js";
import { startSdk } from "../telemetry.js";

const [folder, modelUrl] = process.argv.slice(2);
const sdk = startSdk("guide-agent", new FileStore(folder));
const middleware = new TelemetryMiddleware({ agentName: "guide" });

const executor = {
  async execute({ userMessage, taskId, contextId }, events) {
    const request = { model: "mock-model", messages: [{ role: "user", content: userMessage.parts[0].content.value }] };
    const response = await middleware.onTurn({}, () =>
      middleware.onLlmCall(request, () => complete(modelUrl, request)),
    );
    const artifacts = [{ artifactId: "answer", parts: [{ text: response.choices[0].message.content }] }];
    events.publish(
      AgentEvent.task(Task.fromJSON({ id: taskId, contextId, status: { state: "TASK_STATE_COMPLETED" }, artifacts })),
    );
  },
  async cancelTask() {},
};

const app = express();
const server = app.listen(0, "127.0.0.1");
await once(server, "listening");
const url = `http://127.0.0.1:${server.address().port}`;
const supportedInterfaces = [{ url, protocolBinding: "JSONRPC", protocolVersion: "1.0" }];
const card = AgentCard.fromJSON({ name: "guide", version: "1.0.0", capabilities: {}, supportedInterfaces });

const requestHandler = traceA2aServer(new DefaultRequestHandler(card, new InMemoryTaskStore(), executor));
app.use("/.well-known/agent-card.json", agentCardHandler({ agentCardProvider: requestHandler }));
app.use(jsonRpcHandler({ requestHandler, userBuilder: UserBuilder.noAuthentication }));

process.send(url);
await once(process, "disconnect");
server.close();
await sdk.shutdown();
