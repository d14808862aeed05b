import OpenAI from "openai";
import { traceOpenAI } from "spanwright/adapters/openai";
import { describe, expect, it } from "vitest";
import { useTelemetry } from "../../support/agent-telemetry.js";
import { succeed } from "../../support/cli.js";
import { MARK, useModelServer } from "../../support/model-server.js";
import { clientScenarios, collect } from "./client-scenarios.js";

const server = useModelServer();
const telemetry = useTelemetry();
const client = (scenario, options = {}, clientOptions = {}) =>
  traceOpenAI(new OpenAI({ apiKey: "test", baseURL: `${server.url(scenario)}/v1`, ...clientOptions }), options);
const chat = { model: "mock-model", messages: [{ role: "user", content: MARK }] };
const weather = { name: "get_weather", description: "The weather", parameters: { type: "object" }, strict: true };

describe("Chat Completions", () => {
  const api = (...given) => client(...given).chat.completions;
  const tool = { type: "function", function: weather };
  clientScenarios({ server, telemetry, api, request: chat, tool, provider: "openai" });

  it("records each round of runTools()", async () => {
    const runnable = { ...tool, function: { ...weather, function: () => MARK } };
    await api("tool")
      .runTools({ ...chat, tools: [runnable] })
      .done();
    await telemetry.settled();
    expect(telemetry.tree()).toEqual(["chat mock-model", "chat mock-model"]);
    expect(telemetry.tokens()).toEqual(server.billed);
  });
});

describe("Responses", () => {
  const api = (...given) => client(...given).responses;
  const request = { model: "mock-model", instructions: MARK, input: MARK };
  clientScenarios({ server, telemetry, api, request, tool: { type: "function", ...weather }, provider: "openai" });

  it.each([false, true])("shows a hosted tool, streamed: %s", async (stream) => {
    const result = await api("hosted").create({ ...request, tools: [{ type: "web_search" }], stream });
    if (stream) await collect(result);
    await telemetry.settled();
    expect(telemetry.tree()).toEqual(["chat mock-model", "  execute_tool web_search"]);
  });
});

it("records embeddings", async () => {
  const { data } = await client("text").embeddings.create({ model: "mock-model", input: [MARK, MARK] });
  expect(data[0].embedding).toEqual([0.5, 0.25, 1]);
  await expect(client("http-error").embeddings.create({ model: "mock-model", input: MARK })).rejects.toThrow();
  await telemetry.settled();
  expect(telemetry.tree()).toEqual(["embeddings mock-model", "embeddings mock-model !BadRequestError"]);
  expect(telemetry.spans()[0].attributes["gen_ai.embeddings.dimension.count"]).toBe(3);
  expect(telemetry.tokens()).toEqual(server.billed);
});

it("traces copies, records once when traced twice, and leaves other clients alone", async () => {
  await client("text").withOptions({ timeout: 5000 }).chat.completions.create(chat);
  await collect(await traceOpenAI(client("text")).chat.completions.create({ ...chat, stream: true }));
  await telemetry.settled();
  expect(telemetry.tokens()).toEqual(server.billed);
  await new OpenAI({ apiKey: "test", baseURL: server.url("text") }).chat.completions.create(chat);
  expect(telemetry.tree()).toEqual(["chat mock-model", "chat mock-model"]);
});

it("names a compatible provider after its host, unless told another", async () => {
  const elsewhere = {
    baseURL: "https://api.groq.com/openai/v1",
    fetch: (_, init) => fetch(`${server.url("text")}/chat/completions`, init),
  };
  await client("text", {}, elsewhere).chat.completions.create(chat);
  await client("text", { providerName: "acme" }, elsewhere).chat.completions.create(chat);
  expect(telemetry.spans().map(({ attributes }) => attributes["gen_ai.provider.name"])).toEqual(["groq", "acme"]);
  expect(telemetry.spans()[0].attributes).toMatchObject({ "server.address": "api.groq.com", "server.port": 443 });
});

it("leaves a failure that nobody handles unhandled, and no other", async () => {
  const program = `
    import OpenAI from "openai";
    import { traceOpenAI } from "spanwright/adapters/openai";
    process.on("unhandledRejection", (error) => console.log("unhandled", error.status));
    const { chat } = traceOpenAI(new OpenAI({ apiKey: "test", baseURL: "${server.url("http-error")}" }));
    await chat.completions.create({ messages: [] }).catch((error) => console.log("caught", error.status));
    chat.completions.create({ messages: [] });`;
  const output = await succeed(process.execPath, ["--input-type=module"], { input: program, cwd: import.meta.dirname });
  expect(output).toBe("caught 400\nunhandled 400\n");
});

it("traces the beta Responses API and compactions", async () => {
  const openai = traceOpenAI(new OpenAI({ apiKey: "test", baseURL: server.url("text") }));
  await openai.beta.responses.create({ model: "mock-model", input: MARK });
  await openai.responses.compact({ model: "mock-model", input: MARK });
  await telemetry.settled();
  expect([telemetry.tree(), telemetry.tokens()]).toEqual([Array(2).fill("chat mock-model"), server.billed]);
});
