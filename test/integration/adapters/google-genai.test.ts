import { GoogleGenAI } from "@google/genai";
import { trace } from "@opentelemetry/api";
import { traceGoogleGenAI } from "spanwright/adapters/google-genai";
import { TelemetryMiddleware } from "spanwright/middleware";
import { describe, expect, it } from "vitest";
import { useTelemetry } from "../../support/agent-telemetry.js";
import { ANSWER, MARK, useModelServer } from "../../support/model-server.js";
import { collect, expectations } from "./client-scenarios.js";

const server = useModelServer();
const telemetry = useTelemetry();
const { expectBilledCalls } = expectations(telemetry, server);
const model = "mock-model";
const CALL = "generate_content mock-model";

const client = (scenario, options = {}) =>
  traceGoogleGenAI(
    new GoogleGenAI({ apiKey: "test", vertexai: false, httpOptions: { baseUrl: server.url(scenario) } }),
    options,
  );

const callable = (name, work) => ({
  tool: async () => ({ functionDeclarations: [{ name }] }),
  callTool: async (calls) =>
    calls.filter((call) => call.name === name).map(({ id }) => ({ functionResponse: { id, name, response: work() } })),
});

describe.each([
  ["generateContent", ({ models }, request) => models.generateContent(request)],
  ["generateContentStream", async ({ models }, request) => collect(await models.generateContentStream(request))],
])("%s", (_, generate) => {
  it("records each request and each function of an automatic loop", async () => {
    const query = () => trace.getTracer("app").startSpan("db.query").end() ?? { forecast: MARK };
    const tools = [callable("get_weather", query), callable("get_time", () => ({ error: MARK }))];
    await generate(client("parallel", { agentName: "triage" }), { model, contents: MARK, config: { tools } });
    await expectBilledCalls(
      "invoke_agent triage",
      `  ${CALL}`,
      "  execute_tool get_weather",
      "    db.query",
      "  execute_tool get_time !tool_error",
      `  ${CALL}`,
    );
  });

  it("records a call once beside the middleware, and when traced twice", async () => {
    const google = traceGoogleGenAI(client("text"));
    await new TelemetryMiddleware().onLlmCall({}, () => generate(google, { model, contents: MARK }));
    await expectBilledCalls("chat mock-model");
  });
});

it("adds up the requests of an automatic loop that the middleware alone sees as one stream", async () => {
  const { models } = new GoogleGenAI({ apiKey: "test", vertexai: false, httpOptions: { baseUrl: server.url("tool") } });
  const request = { model, contents: MARK, config: { tools: [callable("get_weather", () => ({}))] } };
  await collect(await new TelemetryMiddleware().onLlmCall(request, () => models.generateContentStream(request)));
  expect(server.requests).toHaveLength(2);
  await expectBilledCalls("chat mock-model");
});

it.each([
  ["tool", {}, true],
  ["tool", { ignoreCallHistory: true }, true],
  ["text", {}, undefined],
])("marks the tokens of an unstreamed loop that the middleware alone sees: %s, %j", async (scenario, loop, partial) => {
  const httpOptions = { baseUrl: server.url(scenario) };
  const { models } = new GoogleGenAI({ apiKey: "test", vertexai: false, httpOptions });
  const config = { tools: [callable("get_weather", () => ({}))], automaticFunctionCalling: loop };
  const request = { model, contents: MARK, config };
  await new TelemetryMiddleware().onLlmCall(request, () => models.generateContent(request));
  await client(scenario).models.generateContent(request);
  await telemetry.settled();
  const [alone, ...adapted] = telemetry.spans().map(({ attributes }) => attributes["spanwright.partial_usage"]);
  expect([alone, adapted.some(Boolean)]).toEqual([partial, false]);
});

it("records a chat's messages and embeddings", async () => {
  const google = client("text");
  await google.chats.create({ model }).sendMessage({ message: MARK });
  await google.models.embedContent({ model, contents: MARK });
  await expectBilledCalls(CALL, "embeddings mock-model");
  expect(telemetry.spans()[1].attributes["gen_ai.embeddings.dimension.count"]).toBe(3);
});

it.each([false, true])("captures an interaction with a hosted tool, streamed: %s", async (stream) => {
  const request = { model, input: MARK, system_instruction: MARK, generation_config: { max_output_tokens: 9 }, stream };
  const result = await client("hosted", { captureContent: true }).interactions.create(request);
  if (stream) await collect(result);
  await telemetry.settled({ content: true });
  expect(telemetry.tree()).toEqual(["chat mock-model", "  execute_tool google_search"]);
  expect(telemetry.spans()[0].attributes).toMatchObject({
    "gen_ai.request.max_tokens": 9,
    "gen_ai.system_instructions": expect.stringContaining(MARK),
    "gen_ai.output.messages": expect.stringContaining(ANSWER),
  });
});
