import { AgentCard, SendMessageRequest, Task, TaskState } from "@a2a-js/sdk";
import { ClientFactory } from "@a2a-js/sdk/client";
import { AgentEvent, DefaultRequestHandler, InMemoryTaskStore } from "@a2a-js/sdk/server";
import { jsonRpcHandler, UserBuilder } from "@a2a-js/sdk/server/express";
import express from "express";
import { traceA2aClient, traceA2aServer } from "spanwright/adapters/a2a";
import { servePeer } from "./peer.js";
import { OPTIONS } from "./requests.js";

function executorFor(scenario) {
  async function execute({ userMessage, taskId, contextId }, bus) {
    if (userMessage.messageId === "throw") throw new RangeError("No such city");
    bus.publish(AgentEvent.task(Task.fromJSON({ id: taskId, contextId, status: { state: "TASK_STATE_WORKING" } })));
    if (scenario === "slow") await new Promise(() => {});
    bus.publish(AgentEvent.statusUpdate({ taskId, contextId, status: { state: TaskState.TASK_STATE_COMPLETED } }));
  }
  return { execute, cancelTask: async () => {} };
}

export async function connect({ scenario, traced }) {
  const app = express();
  const peer = await servePeer(scenario, app);
  const card = AgentCard.fromJSON({
    name: "atlas",
    capabilities: { streaming: true },
    supportedInterfaces: [{ url: peer.url, protocolBinding: "JSONRPC", protocolVersion: "1.0" }],
  });
  const requestHandler = new DefaultRequestHandler(card, new InMemoryTaskStore(), executorFor(scenario));
  const client = await new ClientFactory().createFromAgentCard(card);
  if (traced) {
    traceA2aServer(requestHandler, OPTIONS);
    traceA2aClient(client, OPTIONS);
  }
  app.use(jsonRpcHandler({ requestHandler, userBuilder: UserBuilder.noAuthentication }));
  peer.start();
  return { client };
}

const ask = (messageId) =>
  SendMessageRequest.fromJSON({ message: { messageId, role: "ROLE_USER", parts: [{ text: "Hello" }] } });

export const CALLS = {
  sendMessage: ({ client }, signal) => client.sendMessage(ask("1"), { signal }),
  "an agent that throws": ({ client }, signal) => client.sendMessage(ask("throw"), { signal }),
  sendMessageStream: ({ client }, signal) => client.sendMessageStream(ask("1"), { signal }),
};
