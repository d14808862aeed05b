import { setImmediate, setTimeout } from "node:timers/promises";
import { createAnthropic } from "@ai-sdk/anthropic";
import { createOpenAI } from "@ai-sdk/openai";
import { trace } from "@opentelemetry/api";
import {
  embedMany,
  generateObject,
  generateText,
  Output,
  registerTelemetry,
  stepCountIs,
  streamObject,
  streamText,
  ToolLoopAgent,
  tool,
} from "ai";
import { traceAI } from "spanwright/adapters/ai";
import { TelemetryMiddleware } from "spanwright/middleware";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { z } from "zod";
import { useTelemetry } from "../../support/agent-telemetry.js";
import { MINUTE, useFakeClock } from "../../support/clock.js";
import { pieces } from "../../support/mock-model/script.js";
import { ANSWER, MARK, RESPONSE_MODEL, useModelServer } from "../../support/model-server.js";
import { collect, expectations, interruptAfterThree } from "./client-scenarios.js";

const server = useModelServer();
const telemetry = useTelemetry();
const AGENT = "invoke_agent triage";
const CHAT = "  chat mock-model";

const access = (scenario) => ({ apiKey: "test", baseURL: `${server.url(scenario)}/v1` });
const MODELS = {
  "OpenAI Chat Completions": (scenario) => createOpenAI(access(scenario)).chat("mock-model"),
  "OpenAI Responses": (scenario) => createOpenAI(access(scenario)).responses("mock-model"),
  Anthropic: (scenario) => createAnthropic(access(scenario))("mock-model"),
};
const chatModel = MODELS["OpenAI Chat Completions"];

const toolThat = (execute) => tool({ inputSchema: z.object({ city: z.string() }), execute });
const queryDatabase = toolThat(async () => {
  await setImmediate();
  trace.getTracer("app").startSpan("db.query").end();
  return { forecast: MARK };
});

const settingsFor = (model, { options = {}, functionId = "triage", ...rest } = {}) => ({
  model,
  instructions: MARK,
  prompt: MARK,
  maxOutputTokens: 100,
  stopWhen: stepCountIs(3),
  onError() {},
  telemetry: { functionId, integrations: traceAI(options) },
  ...rest,
});

/** Both throw what went wrong, although `streamText` puts most errors in its stream. */
const RUNNERS = {
  generateText: async (settings) => (await generateText(settings)).text,
  async streamText(settings) {
    const result = streamText(settings);
    const failure = (await collect(result.fullStream)).find(({ type }) => type === "error");
    if (failure) throw failure.error;
    return result.text;
  },
};

const { expectSpans, expectBilledCalls } = expectations(telemetry, server);

describe.each(Object.entries(MODELS))("%s", (_, model) => {
  describe.each(Object.entries(RUNNERS))("%s", (_, run) => {
    it("records a tool call, under which the tool's own spans nest", async () => {
      expect(await run(settingsFor(model("tool"), { tools: { get_weather: queryDatabase } }))).toBe(ANSWER);
      await expectBilledCalls(AGENT, CHAT, "  execute_tool get_weather", "    db.query", CHAT);
      expect(telemetry.spans()[1].attributes).toMatchObject({
        "gen_ai.agent.name": "triage",
        "gen_ai.provider.name": expect.stringMatching(/^(openai|anthropic)$/),
        "gen_ai.request.max_tokens": 100,
        "gen_ai.response.model": RESPONSE_MODEL,
        "gen_ai.response.finish_reasons": ["tool_call"],
      });
    });

    it("records parallel tools, of which one fails", async () => {
      const tools = { get_weather: queryDatabase, get_time: toolThat(() => Promise.reject(new RangeError(MARK))) };
      expect(await run(settingsFor(model("parallel"), { tools }))).toBe(ANSWER);
      const calls = ["  execute_tool get_weather", "    db.query", "  execute_tool get_time !RangeError"];
      await expectBilledCalls(AGENT, CHAT, ...calls, CHAT);
    });

    it("nests an agent under the tool that calls it", async () => {
      const ask_billing = toolThat(() => run(settingsFor(model("text"), { functionId: "billing" })));
      await run(settingsFor(model("handoff"), { tools: { ask_billing } }));
      await expectBilledCalls(
        AGENT,
        CHAT,
        "  execute_tool ask_billing",
        "    invoke_agent billing",
        `    ${CHAT}`,
        CHAT,
      );
    });

    it("covers retries with one span", async () => {
      await run(settingsFor(model("retry")));
      expect(server.requests).toHaveLength(3);
      await expectBilledCalls(AGENT, CHAT);
    });

    it.each(["http-error", "cut"])("fails on %s", async (scenario) => {
      const error = await run(settingsFor(model(scenario), { maxRetries: 0 })).catch((thrown) => thrown);
      await expectSpans(`${AGENT} !${error.name}`, `${CHAT} !${error.name}`);
    });

    it("marks an abort as cancelled", async () => {
      const controller = new AbortController();
      const running = run(settingsFor(model("slow"), { abortSignal: controller.signal })).catch(() => {});
      await expect.poll(() => server.requests.length).toBe(1);
      controller.abort();
      await running;
      await expectSpans(`${AGENT} (cancelled)`, `${CHAT} (cancelled)`);
    });

    it("captures content when asked", async () => {
      const options = { captureContent: true };
      await run(settingsFor(model("tool"), { tools: { get_weather: queryDatabase }, options }));
      await telemetry.settled({ content: true });
      const [first, second] = telemetry.named("chat mock-model").map(({ attributes }) => attributes);
      expect(JSON.parse(first["gen_ai.system_instructions"])).toEqual([{ type: "text", content: MARK }]);
      expect(JSON.parse(first["gen_ai.output.messages"])[0].parts).toMatchObject([{ arguments: { city: MARK } }]);
      expect(JSON.parse(second["gen_ai.input.messages"]).map(({ role }) => role)).toEqual([
        "user",
        "assistant",
        "tool",
      ]);
      expect(JSON.parse(second["gen_ai.output.messages"])[0].parts).toEqual([{ type: "text", content: ANSWER }]);
      const { attributes } = telemetry.span("execute_tool get_weather");
      expect(JSON.parse(attributes["gen_ai.tool.call.result"])).toEqual({ forecast: MARK });
    });
  });

  it("counts an answer that goes on after a break, and does not call that run cancelled", async () => {
    const clock = useFakeClock();
    await interruptAfterThree(streamText(settingsFor(model("text"))).textStream, () => true);
    await vi.waitFor(() => expect(telemetry.tokens()).toEqual(server.billed));
    await clock.advance(10 * MINUTE);
    await expectBilledCalls(AGENT, CHAT);
  });
});

it("ends a finished run that was left on a flush, and an unfinished one only on the SDK's shutdown", async () => {
  const sdk = trace.getTracerProvider().getDelegate();
  for (const scenario of ["text", "slow"]) {
    await interruptAfterThree(streamText(settingsFor(chatModel(scenario))).textStream, () => true);
  }
  await vi.waitFor(() => expect(telemetry.tokens()).toEqual(server.billed));
  await sdk.forceFlush();
  expect(telemetry.tree()).toEqual([AGENT, CHAT]);
  await sdk.shutdown();
  expect(telemetry.tree()).toEqual([AGENT, CHAT, `${AGENT} (cancelled)`, `${CHAT} (cancelled)`]);
});

it("loses nothing when a reader pauses", async () => {
  const clock = useFakeClock();
  let text = "";
  const { fullStream } = streamText(settingsFor(chatModel("tool"), { tools: { get_weather: queryDatabase } }));
  for await (const part of fullStream) {
    if (part.type === "tool-input-start") await clock.advance(MINUTE);
    text += part.text ?? "";
  }
  expect(text).toBe(ANSWER);
  await expectBilledCalls(AGENT, CHAT, "  execute_tool get_weather", "    db.query", CHAT);
});

it("does not take a slow tool for a break", async () => {
  const clock = useFakeClock();
  const tools = { get_weather: toolThat(() => clock.advance(60 * MINUTE).then(() => MARK)) };
  await RUNNERS.streamText(settingsFor(chatModel("tool"), { tools }));
  await expectBilledCalls(AGENT, CHAT, "  execute_tool get_weather", CHAT);
});

it.each(Object.entries(RUNNERS))("shows a tool call that %s refuses", async (_, run) => {
  const get_weather = tool({ inputSchema: z.object({ city: z.number() }), execute: () => MARK });
  await run(settingsFor(chatModel("tool"), { tools: { get_weather } }));
  await expectBilledCalls(AGENT, CHAT, "  execute_tool get_weather !AI_InvalidToolInputError", CHAT);
});

it.each(Object.entries(RUNNERS))("takes a time-out of %s for a failure", async (_, run) => {
  await run(settingsFor(chatModel("slow"), { timeout: 300 })).catch(() => {});
  await expectSpans(`${AGENT} !TimeoutError`, `${CHAT} !TimeoutError`);
});

it.each([
  ["text", /^invoke_agent triage !AI_NoObjectGeneratedError$/],
  ["http-error", /!AI_APICallError$/],
])("ends the spans of streamObject on %s", async (scenario, turn) => {
  const { stopWhen: _, ...settings } = settingsFor(chatModel(scenario));
  await collect(streamObject({ ...settings, schema: z.object({}) }).fullStream).catch(() => {});
  await telemetry.settled();
  expect(telemetry.tree()).toEqual([expect.stringMatching(turn), expect.stringContaining(CHAT)]);
  expect(telemetry.tokens()).toEqual(server.billed);
});

it.each([true, false])("fails a run whose answer does not fit its output, recordInputs: %s", async (recordInputs) => {
  const settings = settingsFor(chatModel("text"), { output: Output.object({ schema: z.object({}) }) });
  await expect(generateText({ ...settings, telemetry: { ...settings.telemetry, recordInputs } })).rejects.toThrow();
  // With a content switch off, the SDK hides the error's class too.
  await expectBilledCalls(`${AGENT} !${recordInputs ? "AI_NoObjectGeneratedError" : "Error"}`, CHAT);
});

it.each([true, false])("does not fail a run whose answer fits its output, recordInputs: %s", async (recordInputs) => {
  const answering = async (...request) =>
    Response.json(JSON.parse((await (await fetch(...request)).text()).replace(ANSWER, "{}")));
  const model = createOpenAI({ ...access("text"), fetch: answering }).chat("mock-model");
  const settings = settingsFor(model, { output: Output.object({ schema: z.object({}) }) });
  await generateText({ ...settings, telemetry: { ...settings.telemetry, recordInputs } });
  await expectBilledCalls(AGENT, CHAT);
});

describe("an output schema with effects", () => {
  const json = async (...request) => {
    const response = await fetch(...request);
    const words = [ANSWER, ...pieces(ANSWER)].map((text) => `"content":${JSON.stringify(text)}`);
    let answers = 0;
    const body = words.reduce(
      (text, word) => text.replace(word, () => `"content":"${answers++ ? "" : "{}"}"`),
      await response.text(),
    );
    return new Response(body, { headers: { "content-type": response.headers.get("content-type") } });
  };
  const model = () => createOpenAI({ ...access("text"), fetch: json }).chat("mock-model");
  const outputOf = (check) => Output.object({ schema: z.object({}).refine(check) });
  const slowly = (verdict) => setTimeout(20, verdict);

  it.each([
    ["generateText", async (settings) => (await generateText({ ...settings, onEnd: () => slowly() })).output],
    ["streamText", (settings) => streamText(settings).output],
    [
      "streamText, read first",
      async (settings) => {
        const result = streamText(settings);
        await collect(result.textStream);
        return result.output;
      },
    ],
  ])("runs once for each %s that shares it, and decides that run's outcome", async (_, run) => {
    const verdicts = [true, false];
    const check = vi.fn(() => slowly(verdicts.shift()));
    const output = outputOf(check);
    await expect(run(settingsFor(model(), { output }))).resolves.toEqual({});
    await expect(run(settingsFor(model(), { output }))).rejects.toThrow("did not match schema");
    expect(check).toHaveBeenCalledTimes(2);
    await expectBilledCalls(AGENT, CHAT, `${AGENT} !AI_NoObjectGeneratedError`, CHAT);
  });

  it("does not run for a stream whose output nobody asks for", async () => {
    const check = vi.fn(() => false);
    await collect(streamText(settingsFor(model(), { output: outputOf(check) })).textStream);
    await expectBilledCalls(AGENT, CHAT);
    expect(check).not.toHaveBeenCalled();
  });
});

it.each(Object.entries(RUNNERS))("shows a step limit and approvals on the turn of %s", async (_, run) => {
  const tools = { get_weather: toolThat(() => MARK) };
  await run(settingsFor(chatModel("tool"), { tools, stopWhen: stepCountIs(1) }));
  for (const get_weather of ["user-approval", "denied"]) {
    await run(settingsFor(chatModel("tool"), { tools, toolApproval: { get_weather } }));
  }
  await telemetry.settled();
  expect(telemetry.interventions()).toEqual([["step_limit"], ["approval_requested"], ["approval_denied"]]);
});

it.each(Object.entries(RUNNERS))("names the provider that answered %s after a fallback", async (_, run) => {
  let current = chatModel("http-error");
  const withFallback = (method) => (call) =>
    current[method](call).catch(() => {
      current = MODELS.Anthropic("text");
      return current[method](call);
    });
  const own = { doGenerate: withFallback("doGenerate"), doStream: withFallback("doStream") };
  await run(settingsFor(new Proxy({}, { get: (_, key) => own[key] ?? current[key] })));
  await telemetry.settled();
  expect(telemetry.tokens()).toEqual(server.billed);
  expect(telemetry.spans().map(({ attributes }) => attributes["gen_ai.provider.name"])).toEqual([
    "anthropic",
    "anthropic",
  ]);
});

it("records once when registered twice", async () => {
  const settings = settingsFor(chatModel("tool"), { tools: { get_weather: toolThat(() => MARK) } });
  await RUNNERS.streamText({ ...settings, telemetry: { functionId: "triage", integrations: [traceAI(), traceAI()] } });
  await expectBilledCalls(AGENT, CHAT, "  execute_tool get_weather", CHAT);
});

it("ends what is open on shutdown()", async () => {
  const settings = settingsFor(chatModel("slow"));
  await interruptAfterThree(streamText(settings).textStream, () => true);
  settings.telemetry.integrations.shutdown();
  expect(telemetry.tree()).toEqual([`${AGENT} (cancelled)`, `${CHAT} (cancelled)`]);
});

it("traces a ToolLoopAgent once registered", async () => {
  registerTelemetry(traceAI());
  onTestFinished(() => delete globalThis.AI_SDK_TELEMETRY_INTEGRATIONS);
  const settings = { model: chatModel("tool"), tools: { get_weather: toolThat(() => MARK) } };
  await new ToolLoopAgent({ ...settings, telemetry: { functionId: "triage" } }).generate({ prompt: MARK });
  await expectBilledCalls(AGENT, CHAT, "  execute_tool get_weather", CHAT);
});

it.each(Object.entries(RUNNERS))("honours the SDK's own content switches in %s", async (_, run) => {
  const tools = { get_weather: toolThat(() => Promise.reject(new Error(MARK))) };
  const settings = settingsFor(chatModel("tool"), { tools, options: { captureContent: true } });
  await run({ ...settings, telemetry: { ...settings.telemetry, recordInputs: false, recordOutputs: false } });
  await expectBilledCalls(AGENT, CHAT, "  execute_tool get_weather !Error", CHAT);
});

it.each(Object.entries(RUNNERS))("shows a hosted tool in %s", async (_, run) => {
  const openai = createOpenAI(access("hosted"));
  await run(settingsFor(openai.responses("mock-model"), { tools: { web_search: openai.tools.webSearch() } }));
  await expectBilledCalls(AGENT, CHAT, "    execute_tool web_search");
});

it("records embeddings and generateObject", async () => {
  const { telemetry: traced, model } = settingsFor(chatModel("text"));
  await embedMany({ model: createOpenAI(access("text")).embedding("mock-model"), values: [MARK], telemetry: traced });
  const repairText = async () => "{}";
  await generateObject({ model, prompt: MARK, schema: z.object({}), repairText, telemetry: traced });
  await expectBilledCalls("embeddings mock-model", AGENT, CHAT);
});

describe("beside the middleware", () => {
  const agent = () => new TelemetryMiddleware({ agentName: "triage" });

  it.each(Object.entries(RUNNERS))("records the turn and the tool of %s once", async (_, run) => {
    const middleware = agent();
    const get_weather = toolThat(() => middleware.onToolExecution({ name: "get_weather" }, () => MARK));
    await middleware.onTurn({ conversationId: "c1" }, () =>
      run(settingsFor(chatModel("tool"), { tools: { get_weather } })),
    );
    await expectBilledCalls(AGENT, CHAT, "  execute_tool get_weather", CHAT);
    expect(telemetry.spans().map(({ attributes }) => attributes["gen_ai.conversation.id"])).toEqual(
      Array(4).fill("c1"),
    );
  });

  it("fails the turn when the SDK puts the model's error in the stream", async () => {
    await agent()
      .onTurn({}, () => streamText(settingsFor(chatModel("http-error"))).toUIMessageStreamResponse())
      .text();
    await expectSpans(`${AGENT} !AI_APICallError`, `${CHAT} !AI_APICallError`);
  });

  it("shares the turn that returns the result of streamText itself", async () => {
    const result = agent().onTurn({}, () => streamText(settingsFor(chatModel("http-error"))));
    await result.toUIMessageStreamResponse().text();
    await expectSpans(`${AGENT} !AI_APICallError`, `${CHAT} !AI_APICallError`);
  });

  it("ends that turn by itself where no adapter is registered", async () => {
    const result = agent().onTurn({}, () => streamText({ ...settingsFor(chatModel("text")), telemetry: undefined }));
    expect(await result.text).toBe(ANSWER);
    await expectSpans(AGENT);
  });

  it("records a model call once", async () => {
    const middleware = agent();
    await middleware.onTurn({}, () => middleware.onLlmCall({}, () => generateText(settingsFor(chatModel("text")))));
    await expectBilledCalls(AGENT, CHAT);
  });

  it("lasts as long as the response of a route", async () => {
    const response = agent().onTurn({}, () => streamText(settingsFor(chatModel("text"))).toTextStreamResponse());
    expect(await response.text()).toBe(ANSWER);
    await expectBilledCalls(AGENT, CHAT);
  });
});
