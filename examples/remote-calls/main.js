// Usage: node main.js [FOLDER]
// A planner calls an MCP server and an A2A agent, each in another process. FOLDER/telemetry/spans.jsonl gets one trace.
import { fork } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { SendMessageRequest } from "@a2a-js/sdk";
import { ClientFactory } from "@a2a-js/sdk/client";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { traceA2aClient } from "spanwright/adapters/a2a";
import { traceMcp } from "spanwright/adapters/mcp";
import { TelemetryMiddleware } from "spanwright/middleware";
import { FileStore } from "spanwright/mirror";
import { complete, startMockModel } from "../mock-model.js";
import { outputFolder } from "../output-folder.js";
import { startSdk } from "../telemetry.js";
import { scriptedAnswer } from "./model.js";

const beside = (name) => fileURLToPath(new URL(name, import.meta.url));
const folder = outputFolder("remote-calls");
const sdk = startSdk("planner", new FileStore(folder));
const middleware = new TelemetryMiddleware({ agentName: "planner" });
const model = await startMockModel(scriptedAnswer);

const guideProcess = fork(beside("guide-agent.js"), [folder, model.url]);
const [guideUrl] = await once(guideProcess, "message");
const guide = traceA2aClient(await new ClientFactory().createFromUrl(guideUrl));
const weather = new Client({ name: "planner", version: "1.0.0" });

const tools = {
  async get_weather(input) {
    const { content } = await weather.callTool({ name: "get_weather", arguments: input });
    return content[0].text;
  },
  async ask_guide({ question }) {
    const message = { messageId: crypto.randomUUID(), role: "ROLE_USER", parts: [{ text: question }] };
    const task = await guide.sendMessage(SendMessageRequest.fromJSON({ message }));
    return task.artifacts[0].parts[0].content.value;
  },
};

async function runTool({ id, function: { name, arguments: input } }) {
  const content = await middleware.onToolExecution({ name, callId: id, arguments: input }, () =>
    tools[name](JSON.parse(input)),
  );
  return { role: "tool", tool_call_id: id, content };
}

async function converse(messages) {
  const request = { model: "mock-model", messages };
  const { message } = (await middleware.onLlmCall(request, () => complete(model.url, request))).choices[0];
  if (!message.tool_calls) return message.content;
  return converse([...messages, message, ...(await Promise.all(message.tool_calls.map(runTool)))]);
}

const plan = await middleware.onTurn({}, async () => {
  // Connecting within the turn puts MCP's handshake in the same trace.
  const server = { command: process.execPath, args: [beside("weather-server.js"), folder], env: process.env };
  await weather.connect(traceMcp(new StdioClientTransport(server)));
  return converse([{ role: "user", content: "Plan my day in Paris." }]);
});
console.log(plan);

guideProcess.disconnect();
await Promise.all([weather.close(), once(guideProcess, "exit")]);
model.close();
await sdk.shutdown();
