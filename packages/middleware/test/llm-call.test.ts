import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { TelemetryMiddleware } from "#middleware";
import { useTelemetry } from "../../../test/support/agent-telemetry.js";
import { messages as anthropic } from "../../../test/support/mock-model/anthropic.js";
import { chatCompletions } from "../../../test/support/mock-model/openai.js";
import { ANTHROPIC_USAGE, MARK, RESPONSE_MODEL } from "../../../test/support/mock-model/script.js";
import { CHAT, drain, FORMATS, parsed, streamOf, TEXT } from "./support.js";

const telemetry = useTelemetry();
const call = { model: "mock-model", messages: [{ role: "user", content: MARK }] };

describe.each(FORMATS)("%s", (_, format, provider) => {
  it.each([false, true])("reads provider, model, finish reason and usage, streamed: %s", async (streamed) => {
    const middleware = new TelemetryMiddleware();
    const reply = streamed ? streamOf(format.events(TEXT)) : format.whole(TEXT);
    await middleware.onTurn({}, async () => {
      expect(await middleware.onLlmCall({ messages: call.messages }, async () => reply)).toBe(reply);
      if (streamed) await drain(reply);
    });
    await telemetry.settled();
    expect(telemetry.tree()).toEqual(["invoke_agent unknown", `  chat ${RESPONSE_MODEL}`]);
    expect(telemetry.tokens()).toEqual(format.usage);
    const [turn, chat] = telemetry.spans().map(({ attributes }) => attributes);
    expect(turn).toMatchObject({ "ag2.span.type": "agent", "gen_ai.provider.name": provider });
    expect(chat).toMatchObject({ "gen_ai.provider.name": provider, "gen_ai.response.finish_reasons": ["stop"] });
    expect("gen_ai.response.time_to_first_chunk" in chat).toBe(streamed);
  });

  it("captures the same messages from a stream as from a whole response", async () => {
    const middleware = new TelemetryMiddleware({ captureContent: true });
    const text = fc.string({ minLength: 1, unit: "grapheme-ascii" });
    const toolCall = fc.record({ id: fc.uuid(), name: fc.constantFrom("a", "b"), args: fc.record({ city: text }) });
    const reply = fc.oneof(
      fc.record({ text, calls: fc.constant([]) }),
      fc.record({ calls: fc.array(toolCall, { minLength: 1, maxLength: 3 }) }),
    );
    const property = fc.asyncProperty(reply, async (said) => {
      middleware.onLlmCall(call, () => format.whole(said));
      await drain(middleware.onLlmCall(call, () => streamOf(format.events(said))));
      const [whole, streamed] = telemetry.spans().slice(-2);
      expect(parsed(streamed, "gen_ai.output.messages")).toEqual(parsed(whole, "gen_ai.output.messages"));
      expect(parsed(whole, "gen_ai.output.messages")[0].parts).toHaveLength(said.calls.length || 1);
    });
    await fc.assert(property, { seed: 1, numRuns: 30 });
    await telemetry.settled({ content: true });
  });

  it("passes on any chunk unchanged, however it is damaged", async () => {
    const middleware = new TelemetryMiddleware({ captureContent: true });
    const events = [...format.events(TEXT)];
    const damaged = fc
      .tuple(fc.constantFrom(...events), fc.nat(), fc.jsonValue())
      .map(([event, at, value]) => ({ ...event, [Object.keys(event)[at % Object.keys(event).length]]: value }));
    const property = fc.asyncProperty(fc.array(fc.oneof(damaged, fc.jsonValue())), async (chunks) => {
      const before = JSON.stringify(chunks);
      expect(JSON.stringify(await drain(middleware.onLlmCall(call, () => streamOf(chunks))))).toBe(before);
    });
    await fc.assert(property, { seed: 1, numRuns: 100 });
    expect(telemetry.spans()).toHaveLength(100);
  });

  it("shows a hosted tool", async () => {
    await drain(new TelemetryMiddleware().onLlmCall(call, () => streamOf(format.events({ ...TEXT, searched: true }))));
    await telemetry.settled();
    const tools = telemetry.tree().slice(1);
    expect(tools).toEqual(format === chatCompletions ? [] : [expect.stringMatching(/^ {2}execute_tool \w+_search$/)]);
  });
});

it("takes a plain reply from any other provider", async () => {
  const usage = { inputTokens: 9, outputTokens: 4, cacheReadTokens: 2 };
  const reply = { provider: "mistralai", model: "small", finishReason: "model_length", usage, messages: ["Hi"] };
  new TelemetryMiddleware({ captureContent: true }).onLlmCall(call, () => reply);
  await telemetry.settled({ content: true });
  expect(telemetry.tokens()).toMatchObject({ input: 9, output: 4, cacheRead: 2 });
  expect(telemetry.span(CHAT).attributes["gen_ai.provider.name"]).toBe("mistral_ai");
  expect(parsed(telemetry.span(CHAT), "gen_ai.output.messages")).toEqual([
    { role: "assistant", parts: [{ type: "text", content: "Hi" }], finish_reason: "length" },
  ]);
});

it("adds the cache to Bedrock's input count", () => {
  const usage = { inputTokens: 5, outputTokens: 1, cacheReadInputTokens: 10 };
  new TelemetryMiddleware().onLlmCall(call, () => ({ $metadata: {}, stopReason: "end_turn", usage }));
  expect(telemetry.tokens()).toMatchObject({ input: 15, cacheRead: 10 });
});

it("keeps the usage that a stream showed before it broke", async () => {
  const error = new RangeError(MARK);
  async function* breaking() {
    yield* [...anthropic.events(TEXT)].slice(0, 4);
    throw error;
  }
  await expect(drain(new TelemetryMiddleware().onLlmCall(call, breaking))).rejects.toBe(error);
  await telemetry.settled();
  expect(telemetry.tree()).toEqual([`${CHAT} !RangeError`]);
  expect(telemetry.tokens()).toEqual({ ...ANTHROPIC_USAGE, output: 1 });
});

it("fails on an error in the body of a response", async () => {
  const failed = { object: "response", status: "failed", error: { code: "server_error", message: MARK } };
  new TelemetryMiddleware().onLlmCall(call, () => failed);
  await telemetry.settled();
  expect(telemetry.tree()).toEqual([`${CHAT} !server_error`]);
});

describe("two layers that report one call", () => {
  const layers = () => [new TelemetryMiddleware({ providerName: "groq" }), new TelemetryMiddleware()];
  const answer = () => chatCompletions.whole(TEXT);

  it("give one span, with what both know", async () => {
    const [outer, inner] = layers();
    outer.onLlmCall({}, () => inner.onLlmCall({ ...call, temperature: 0.5 }, answer).choices[0].message.content);
    await telemetry.settled();
    expect(telemetry.tree()).toEqual([CHAT]);
    expect(telemetry.tokens()).toEqual(chatCompletions.usage);
    const { attributes } = telemetry.span(CHAT);
    expect(attributes).toMatchObject({ "gen_ai.provider.name": "groq", "gen_ai.request.temperature": 0.5 });
  });

  it("wait for the inner one's stream", async () => {
    const [outer, inner] = layers();
    const { stream } = outer.onLlmCall({}, () => ({
      stream: inner.onLlmCall(call, () => streamOf(chatCompletions.events(TEXT))),
    }));
    expect(telemetry.tree()).toEqual([]);
    await drain(stream);
    expect(telemetry.tokens()).toEqual(chatCompletions.usage);
  });

  it("cover a retry with the same span, and give a second answer its own", async () => {
    const [outer, inner] = layers();
    await outer.onLlmCall({}, async () => {
      await inner.onLlmCall(call, () => Promise.reject(new Error(MARK))).catch(() => {});
      inner.onLlmCall(call, answer);
      return inner.onLlmCall(call, answer);
    });
    await telemetry.settled();
    expect(telemetry.tree()).toEqual([CHAT, CHAT]);
    expect(telemetry.tokens().input).toBe(2 * chatCompletions.usage.input);
  });

  it("count no token twice when a whole agent runs inside a call", () => {
    const [outer, inner] = layers();
    outer.onLlmCall({}, () => inner.onTurn({}, () => inner.onLlmCall(call, answer)));
    expect(telemetry.tokens()).toEqual(chatCompletions.usage);
  });
});

it("records spend outside a call as a usage span", async () => {
  const middleware = new TelemetryMiddleware({ agentName: "archivist" });
  middleware.onTurn({}, () => middleware.recordUsage({ kind: "compaction", response: anthropic.whole(TEXT) }));
  await telemetry.settled();
  expect(telemetry.tree()).toEqual(["invoke_agent archivist", "  record_usage compaction"]);
  expect(telemetry.tokens()).toEqual(ANTHROPIC_USAGE);
});

it("writes what Python AG2's reader needs as ag2-python", async () => {
  const middleware = new TelemetryMiddleware({ semconv: "ag2-python", captureContent: true });
  middleware.onTurn({}, () => middleware.onLlmCall(call, () => anthropic.whole(TEXT)));
  await telemetry.settled({ content: true });
  expect(telemetry.tree()).toEqual(["invoke_agent unknown", `  ${CHAT}`, "  record_usage model_call"]);
  expect(parsed(telemetry.span(CHAT), "gen_ai.output.messages")).toEqual([{ role: "assistant", content: TEXT.text }]);
  expect(telemetry.span("record_usage model_call").attributes).toMatchObject({
    "gen_ai.usage.input_tokens": 20,
    "gen_ai.usage.cache_read_input_tokens": 100,
    "ag2.usage.total_tokens": 40,
  });
});

it("reads the usage of a last chunk that has no choices", async () => {
  const last = { object: "chat.completion.chunk", usage: { prompt_tokens: 7, completion_tokens: 2 } };
  await drain(new TelemetryMiddleware().onLlmCall({ model: "mock-model" }, () => streamOf([last])));
  expect(telemetry.tokens()).toMatchObject({ input: 7, output: 2 });
});

it("puts the tokens of a late answer on a usage span, unless a span has them", () => {
  const middleware = new TelemetryMiddleware({ providerName: "acme", modelName: "mock-model" });
  const reply = { usage: { inputTokens: 7, outputTokens: 2 } };
  const [givenUp, answered] = [middleware.startLlmCall(), middleware.startLlmCall()];
  givenUp.cancel();
  answered.end(reply);
  for (const call of [givenUp, givenUp, answered]) call.reportLate(reply);
  expect(telemetry.tree()).toEqual([`${CHAT} (cancelled)`, "  record_usage model_call", CHAT]);
  expect(telemetry.tokens()).toMatchObject({ input: 14, output: 4 });
});

it.each([
  ["server_error", { type: "error", code: "server_error", message: MARK }],
  ["overloaded_error", { type: "error", error: { type: "overloaded_error", message: MARK } }],
])("fails on a stream's %s event that the client does not throw", async (type, event) => {
  await drain(new TelemetryMiddleware().onLlmCall({ model: "mock-model", provider: "acme" }, () => streamOf([event])));
  await telemetry.settled();
  expect(telemetry.tree()).toEqual([`${CHAT} !${type}`]);
});

it.each([
  ["anthropic", "stop", { stop_reason: "end_turn", content: [] }],
  ["openai", "stop", { status: "completed", output: [] }],
  ["openai", "stop", { object: "response", status: "completed", output: null }],
  ["gcp.gemini", "content_filter", { promptFeedback: { blockReason: "SAFETY" } }],
])("knows a sparse response of %s", (provider, reason, response) => {
  new TelemetryMiddleware().onLlmCall({ model: "mock-model" }, () => response);
  expect(telemetry.span(CHAT).attributes).toMatchObject({
    "gen_ai.provider.name": provider,
    "gen_ai.response.finish_reasons": [reason],
  });
});

it.each(FORMATS)("fails a stream of %s that ends before its last event", async (_, format) => {
  await drain(new TelemetryMiddleware().onLlmCall(call, () => streamOf([...format.events(TEXT)].slice(0, 4))));
  await telemetry.settled();
  expect(telemetry.tree()).toEqual([`${CHAT} !incomplete_stream`]);
  expect(telemetry.span(CHAT).attributes["gen_ai.response.finish_reasons"]).toEqual(["error"]);
});

it("has no time to first chunk for a stream without output", async () => {
  await drain(
    new TelemetryMiddleware().onLlmCall(call, () => streamOf([{ choices: [{ delta: {}, finish_reason: "stop" }] }])),
  );
  expect(telemetry.span(CHAT).attributes).not.toHaveProperty(["gen_ai.response.time_to_first_chunk"]);
});
