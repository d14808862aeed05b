import Anthropic from "@anthropic-ai/sdk";
import { traceAnthropic } from "spanwright/adapters/anthropic";
import { describe, expect, it } from "vitest";
import { useTelemetry } from "../../support/agent-telemetry.js";
import { ANTHROPIC_USAGE, MARK, useModelServer } from "../../support/model-server.js";
import { clientScenarios, collect } from "./client-scenarios.js";

const server = useModelServer();
const telemetry = useTelemetry();
const client = (scenario, options = {}, clientOptions = {}) =>
  traceAnthropic(new Anthropic({ apiKey: "test", baseURL: server.url(scenario), ...clientOptions }), options);
const request = { model: "mock-model", max_tokens: 100, system: MARK, messages: [{ role: "user", content: MARK }] };
const tool = { name: "get_weather", input_schema: { type: "object" } };

describe.each([
  ["Messages", (...given) => client(...given).messages],
  ["beta Messages", (...given) => client(...given).beta.messages],
])("%s", (_, api) => clientScenarios({ server, telemetry, api, request, tool, provider: "anthropic" }));

it("keeps the input tokens, cache included, of a stream that breaks", async () => {
  await expect(collect(await client("cut").messages.create({ ...request, stream: true }))).rejects.toThrow();
  await telemetry.settled();
  expect(telemetry.tokens()).toEqual({ ...ANTHROPIC_USAGE, output: 1 });
});

it.each([false, true])("shows a hosted tool, streamed: %s", async (stream) => {
  const result = await client("hosted", { captureContent: true }).messages.create({ ...request, stream });
  if (stream) await collect(result);
  await telemetry.settled({ content: true });
  expect(telemetry.tree()).toEqual(["chat mock-model", "  execute_tool web_search"]);
  const { attributes } = telemetry.span("execute_tool web_search");
  expect(JSON.parse(attributes["gen_ai.tool.call.arguments"])).toEqual({ query: MARK });
});

it("traces copies, and leaves the client's own spans to its other calls", async () => {
  const copy = client("text").withOptions({ maxRetries: 0 });
  await copy.messages.create(request);
  await expect(copy.messages.countTokens(request)).rejects.toThrow();
  expect(telemetry.spans().map(({ name }) => name)).toEqual(["chat mock-model", "anthropic.messages.count_tokens"]);
});

it("gives the tool runner's spans the conventions' names", async () => {
  const failing = { ...tool, parse: (input) => input, run: () => Promise.reject(new Error(MARK)) };
  await client("tool").beta.messages.toolRunner({ ...request, tools: [failing] });
  await telemetry.settled();
  expect(telemetry.tree()).toEqual([
    "invoke_agent",
    "  chat mock-model",
    "  execute_tool get_weather !tool_error",
    "  chat mock-model",
  ]);
  expect(telemetry.tokens()).toEqual(server.billed);
});
