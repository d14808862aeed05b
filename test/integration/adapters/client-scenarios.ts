import { trace } from "@opentelemetry/api";
import { TelemetryMiddleware } from "spanwright/middleware";
import { expect, it } from "vitest";
import { ANSWER, MARK, RESPONSE_MODEL } from "../../support/model-server.js";

const CHAT = "chat mock-model";

export async function collect(stream) {
  const chunks = [];
  for await (const chunk of stream) chunks.push(chunk);
  return chunks;
}

/** Reads three chunks, and then calls `interrupt`, which returns whether to leave the loop. */
export async function interruptAfterThree(stream, interrupt) {
  let count = 0;
  for await (const _ of stream) if (++count === 3 && interrupt()) break;
}

export function expectations(telemetry, server) {
  async function expectSpans(...tree) {
    await telemetry.settled();
    expect(telemetry.tree()).toEqual(tree);
  }
  async function expectBilledCalls(...tree) {
    await expectSpans(...tree);
    expect(telemetry.tokens()).toEqual(server.billed);
  }
  return { expectSpans, expectBilledCalls };
}

/**
 * What must hold for every API of OpenAI's and Anthropic's clients.
 * `api(scenario, options)` gives the traced resource, and `request` and `tool` are in that API's format.
 */
export function clientScenarios({ server, telemetry, api, request, tool, provider }) {
  const streamed = { ...request, stream: true };
  const { expectSpans, expectBilledCalls } = expectations(telemetry, server);

  it("records a call", async () => {
    const { id } = await api("text").create({ ...request, temperature: 0.5 });
    await expectBilledCalls(CHAT);
    expect(telemetry.span(CHAT).attributes).toMatchObject({
      "ag2.span.type": "llm",
      "gen_ai.provider.name": provider,
      "gen_ai.request.temperature": 0.5,
      "gen_ai.response.id": id,
      "gen_ai.response.model": RESPONSE_MODEL,
      "gen_ai.response.finish_reasons": ["stop"],
      "server.address": "127.0.0.1",
    });
  });

  it("records a stream and its time to first chunk", async () => {
    await collect(await api("text").create(streamed));
    await expectBilledCalls(CHAT);
    const { attributes } = telemetry.span(CHAT);
    expect(attributes["gen_ai.request.stream"]).toBe(true);
    expect(attributes["gen_ai.response.time_to_first_chunk"]).toBeGreaterThan(0);
  });

  it.each([false, true])("captures the same content, streamed: %s", async (stream) => {
    for (const scenario of ["text", "parallel"]) {
      const result = await api(scenario, { captureContent: true }).create({ ...request, tools: [tool], stream });
      if (stream) await collect(result);
    }
    await telemetry.settled({ content: true });
    const [text, calls] = telemetry.spans().map(({ attributes }) => attributes);
    const toolCall = { type: "tool_call", id: expect.any(String), name: "get_weather", arguments: { city: MARK } };
    expect(JSON.parse(text["gen_ai.input.messages"])).toEqual([
      { role: "user", parts: [{ type: "text", content: MARK }] },
    ]);
    expect(JSON.parse(text["gen_ai.tool.definitions"])).toMatchObject([{ type: "function", name: "get_weather" }]);
    expect(JSON.parse(text["gen_ai.output.messages"])).toEqual([
      { role: "assistant", parts: [{ type: "text", content: ANSWER }], finish_reason: "stop" },
    ]);
    expect(JSON.parse(calls["gen_ai.output.messages"])).toEqual([
      { role: "assistant", parts: [toolCall, toolCall], finish_reason: "tool_call" },
    ]);
  });

  it("keeps withResponse()", async () => {
    const { data, response } = await api("text").create(request).withResponse();
    expect([data.model, response.status]).toEqual([RESPONSE_MODEL, 200]);
    await collect((await api("text").create(streamed).withResponse()).data);
    await expectBilledCalls(CHAT, CHAT);
  });

  it("keeps asResponse(), and still counts the tokens", async () => {
    const response = await api("text").create(request).asResponse();
    expect((await response.json()).model).toBe(RESPONSE_MODEL);
    await expectBilledCalls(CHAT);
  });

  it("ends the span of a stream that is taken as a raw response", async () => {
    const response = await api("text").create(streamed).asResponse();
    expect(await response.text()).toContain("data: ");
    await expectSpans(CHAT);
  });

  it("records a call that is awaited late", async () => {
    const pending = api("text").create(request);
    await expect.poll(() => telemetry.spans().length).toBe(1);
    expect((await pending).model).toBe(RESPONSE_MODEL);
    await expectBilledCalls(CHAT);
  });

  it("keeps tee()", async () => {
    const [left, right] = await Promise.all((await api("text").create(streamed)).tee().map(collect));
    expect(left.length).toBeGreaterThan(5);
    expect(left).toEqual(right);
    await expectBilledCalls(CHAT);
  });

  it("keeps toReadableStream(), to its end or its cancellation", async () => {
    expect(await new Response((await api("text").create(streamed)).toReadableStream()).text()).toContain(
      RESPONSE_MODEL,
    );
    const reader = (await api("slow").create(streamed)).toReadableStream().getReader();
    await reader.read();
    await reader.cancel();
    await expectSpans(CHAT, `${CHAT} (cancelled)`);
  });

  it("keeps the stream() and parse() helpers", async () => {
    await api("text").stream(request).done();
    await api("text").parse(request);
    await expectBilledCalls(CHAT, CHAT);
  });

  it("marks a break, an abort and a stream given up unread as cancelled", async () => {
    await interruptAfterThree(await api("slow").create(streamed), () => true);
    const controller = new AbortController();
    await interruptAfterThree(await api("slow").create(streamed, { signal: controller.signal }), () =>
      controller.abort(),
    );
    (await api("slow").create(streamed)).controller.abort();
    const helper = api("slow").stream(request);
    await interruptAfterThree(helper, () => true);
    await expectSpans(...Array(4).fill(`${CHAT} (cancelled)`));
  });

  it("marks an abort before the response as cancelled", async () => {
    const controller = new AbortController();
    const pending = api("slow").create(request, { signal: controller.signal });
    await expect.poll(() => server.requests.length).toBe(1);
    controller.abort();
    await expect(pending).rejects.toThrow(/abort/i);
    await expectSpans(`${CHAT} (cancelled)`);
  });

  it.each([false, true])("fails on a dropped socket, streamed: %s", async (stream) => {
    const call = api("cut").create({ ...request, stream }, { maxRetries: 0 });
    const error = await (stream ? collect(await call) : call).catch((thrown) => thrown);
    await expectSpans(`${CHAT} !${error.constructor.name}`);
  });

  it("fails on an HTTP error, which reaches the caller as it is", async () => {
    await expect(api("http-error").create(request)).rejects.toMatchObject({ status: 400, message: /CANARY/ });
    await expect(api("http-error").create(streamed).asResponse()).rejects.toMatchObject({ status: 400 });
    await expectSpans(`${CHAT} !BadRequestError`, `${CHAT} !BadRequestError`);
  });

  it("covers the client's retries with one span", async () => {
    await api("retry").create(request);
    expect(server.requests).toHaveLength(3);
    await expectBilledCalls(CHAT);
  });

  it("is active during the request", async () => {
    let active = "";
    const spying = (...args) => {
      active = trace.getActiveSpan().spanContext().spanId;
      return fetch(...args);
    };
    await api("text", {}, { fetch: spying }).stream(request).done();
    expect(active).toBe(telemetry.span(CHAT).spanContext().spanId);
  });

  it.each([false, true])("records each call once beside the middleware, streamed: %s", async (stream) => {
    const triage = new TelemetryMiddleware({ agentName: "triage" });
    const billing = new TelemetryMiddleware({ agentName: "billing" });
    const ask = async (agent, scenario) => {
      const result = await agent.onLlmCall({}, () => api(scenario).create({ ...request, tools: [tool], stream }));
      if (stream) await collect(result);
    };
    await triage.onTurn({}, async () => {
      await ask(triage, "parallel");
      await Promise.allSettled([
        triage.onToolExecution({ name: "get_weather" }, () => Promise.reject(new RangeError(MARK))),
        triage.onToolExecution({ name: "ask_billing" }, () => billing.onTurn({}, () => ask(billing, "text"))),
      ]);
    });
    await expectBilledCalls(
      "invoke_agent triage",
      `  ${CHAT}`,
      "  execute_tool get_weather !RangeError",
      "  execute_tool ask_billing",
      "    invoke_agent billing",
      `      ${CHAT}`,
    );
    expect(telemetry.span("invoke_agent triage").attributes["gen_ai.provider.name"]).toBe(provider);
  });
}
