// The middleware alone, on what the providers' real clients return.
import Anthropic from "@anthropic-ai/sdk";
import { GoogleGenAI } from "@google/genai";
import OpenAI from "openai";
import { TelemetryMiddleware } from "spanwright/middleware";
import { describe, expect, it } from "vitest";
import { useTelemetry } from "../../support/agent-telemetry.js";
import { ANSWER, MARK, useModelServer } from "../../support/model-server.js";
import { collect, interruptAfterThree } from "./client-scenarios.js";

const server = useModelServer();
const telemetry = useTelemetry();
const CHAT = "chat mock-model";
const model = "mock-model";
const messages = [{ role: "user", content: MARK }];

const openai = (scenario) => new OpenAI({ apiKey: "test", baseURL: server.url(scenario) });
const anthropic = (scenario) => new Anthropic({ apiKey: "test", baseURL: server.url(scenario), openTelemetry: false });
const gemini = (scenario) => new GoogleGenAI({ apiKey: "test", httpOptions: { baseUrl: server.url(scenario) } }).models;

const STAINLESS = [
  ["Chat Completions", "openai", { model, messages }, (scenario) => openai(scenario).chat.completions],
  ["Responses", "openai", { model, input: MARK }, (scenario) => openai(scenario).responses],
  ["Anthropic", "anthropic", { model, messages, max_tokens: 9 }, (scenario) => anthropic(scenario).messages],
];
const GEMINI_REQUEST = { model, contents: MARK, config: { temperature: 0.5 } };

const CLIENTS = [
  ...STAINLESS.map(([name, provider, request, api]) => ({
    name,
    provider,
    request,
    whole: (scenario) => api(scenario).create(request),
    stream: (scenario) => api(scenario).create({ ...request, stream: true }),
  })),
  {
    name: "Gemini",
    provider: "gcp.gemini",
    request: GEMINI_REQUEST,
    whole: (scenario) => gemini(scenario).generateContent(GEMINI_REQUEST),
    stream: (scenario) => gemini(scenario).generateContentStream(GEMINI_REQUEST),
  },
];

describe.each(CLIENTS)("$name", ({ provider, request, whole, stream }) => {
  const call = (next, options = {}) => new TelemetryMiddleware(options).onLlmCall(request, next);

  it("is read from its response and its stream", async () => {
    await call(() => whole("text"), { captureContent: true });
    await collect(await call(() => stream("text"), { captureContent: true }));
    await telemetry.settled({ content: true });
    expect(telemetry.tree()).toEqual([CHAT, CHAT]);
    expect(telemetry.tokens()).toEqual(server.billed);
    for (const { attributes } of telemetry.spans()) {
      expect(attributes["gen_ai.provider.name"]).toBe(provider);
      expect(attributes["gen_ai.input.messages"]).toContain(MARK);
      expect(JSON.parse(attributes["gen_ai.output.messages"])[0].parts).toEqual([{ type: "text", content: ANSWER }]);
    }
  });

  it("ends its span on a break, a dropped socket and an HTTP error", async () => {
    await interruptAfterThree(await call(() => stream("slow")), () => true);
    await expect(collect(await call(() => stream("cut")))).rejects.toThrow();
    await expect(call(() => whole("http-error"))).rejects.toThrow(MARK);
    await telemetry.settled();
    expect(telemetry.tree()).toEqual([
      `${CHAT} (cancelled)`,
      expect.stringContaining("!"),
      expect.stringContaining("!"),
    ]);
  });
});

describe.each(STAINLESS)("%s", (_, __, request, api) => {
  const call = (next) => new TelemetryMiddleware().onLlmCall(request, next);

  it("is read from the stream() helper without iterating it, and through withResponse()", async () => {
    await call(() => api("text").stream(request)).done();
    const { data } = await call(() =>
      api("text")
        .create({ ...request, stream: true })
        .withResponse(),
    );
    await collect(data);
    await call(() => api("text").create(request).withResponse());
    await expect(call(() => api("http-error").stream(request)).done()).rejects.toThrow(MARK);
    await telemetry.settled();
    expect(telemetry.tree()).toEqual([CHAT, CHAT, CHAT, `${CHAT} !BadRequestError`]);
    expect(telemetry.tokens()).toEqual(server.billed);
  });
});

it("counts each token once beside the span that Anthropic's client writes by default", async () => {
  const client = new Anthropic({ apiKey: "test", baseURL: server.url("text") });
  const request = { model, messages, max_tokens: 9 };
  const call = (next) => new TelemetryMiddleware().onLlmCall(request, next);
  await call(() => client.messages.create(request));
  await collect(await call(() => client.messages.create({ ...request, stream: true })));
  await call(() => client.beta.messages.stream(request)).done();
  expect(telemetry.named(CHAT).map(({ attributes }) => attributes["gen_ai.usage.input_tokens"])).toEqual([
    150, 150, 150,
  ]);
  expect(telemetry.tokens()).toEqual(server.billed);
  await client.messages.create(request);
  expect(telemetry.tokens()).toEqual(server.billed);
});
