import {
  BedrockRuntimeClient,
  ConverseCommand,
  ConverseStreamCommand,
  InvokeModelCommand,
} from "@aws-sdk/client-bedrock-runtime";
import { NodeHttpHandler } from "@smithy/node-http-handler";
import { traceBedrock } from "spanwright/adapters/bedrock";
import { TelemetryMiddleware } from "spanwright/middleware";
import { expect, it } from "vitest";
import { useTelemetry } from "../../support/agent-telemetry.js";
import { MARK, useModelServer } from "../../support/model-server.js";
import { collect, expectations } from "./client-scenarios.js";

const server = useModelServer();
const telemetry = useTelemetry();
const { expectBilledCalls } = expectations(telemetry, server);
const CHAT = "chat mock-model";

const untraced = (scenario, requestHandler = new NodeHttpHandler()) =>
  new BedrockRuntimeClient({
    endpoint: server.url(scenario),
    region: "us-east-1",
    defaultsMode: "standard",
    credentials: { accessKeyId: "test", secretAccessKey: "test" },
    requestHandler,
  });
const request = {
  modelId: "mock-model",
  system: [{ text: MARK }],
  messages: [{ role: "user", content: [{ text: MARK }] }],
  inferenceConfig: { maxTokens: 9 },
  toolConfig: { tools: [{ toolSpec: { name: "get_weather", inputSchema: { json: { type: "object" } } } }] },
};

it("captures the same from Converse and its stream", async () => {
  const client = traceBedrock(untraced("tool"), { captureContent: true });
  await client.send(new ConverseCommand(request));
  await collect((await client.send(new ConverseStreamCommand(request))).stream);
  await telemetry.settled({ content: true });
  expect(telemetry.tree()).toEqual([CHAT, CHAT]);
  for (const { attributes } of telemetry.spans()) {
    expect(attributes).toMatchObject({ "gen_ai.request.max_tokens": 9, "server.address": "127.0.0.1" });
    expect(JSON.parse(attributes["gen_ai.tool.definitions"])).toEqual([
      { type: "function", name: "get_weather", parameters: { type: "object" } },
    ]);
    expect(JSON.parse(attributes["gen_ai.output.messages"])[0].parts).toMatchObject([
      { type: "tool_call", name: "get_weather", arguments: { city: MARK } },
    ]);
  }
});

it("covers retries with one span, also when traced twice", async () => {
  await traceBedrock(traceBedrock(untraced("retry"))).send(new ConverseCommand(request));
  expect(server.requests).toHaveLength(3);
  await expectBilledCalls(CHAT);
});

it("is read by the middleware alone", async () => {
  const send = (command) => new TelemetryMiddleware().onLlmCall(request, () => untraced("text").send(command));
  await send(new ConverseCommand(request));
  await collect((await send(new ConverseStreamCommand(request))).stream);
  await send(new InvokeModelCommand({ modelId: "mock-model", body: '{"messages":[]}' }));
  await expectBilledCalls(CHAT, CHAT, CHAT);
  expect(telemetry.spans().map(({ attributes }) => attributes["gen_ai.provider.name"])).toEqual(
    Array(3).fill("aws.bedrock"),
  );
});

it.each([
  ["amazon.titan-text", { results: [] }, "chat", 4],
  ["amazon.titan-embed", { embedding: [1, 2] }, "embeddings", 0],
])("takes the tokens of %s from the headers", async (modelId, body, operation, output) => {
  const headers = { "x-amzn-bedrock-input-token-count": "7", "x-amzn-bedrock-output-token-count": "4" };
  const handle = async () => ({ response: { statusCode: 200, headers, body: Buffer.from(JSON.stringify(body)) } });
  await traceBedrock(untraced("text", { handle })).send(new InvokeModelCommand({ modelId, body: "{}" }));
  await telemetry.settled();
  expect([telemetry.tree(), telemetry.tokens()]).toMatchObject([[`${operation} ${modelId}`], { input: 7, output }]);
});
