import { setImmediate } from "node:timers/promises";
import * as agents from "@openai/agents";
import { trace } from "@opentelemetry/api";
import OpenAI from "openai";
import { traceOpenAI } from "spanwright/adapters/openai";
import { traceOpenAIAgents } from "spanwright/adapters/openai-agents";
import { TelemetryMiddleware } from "spanwright/middleware";
import { beforeEach, describe, expect, it, vi } from "vitest";
import { z } from "zod";
import { useTelemetry } from "../../support/agent-telemetry.js";
import { ANSWER, MARK, useModelServer } from "../../support/model-server.js";

const server = useModelServer();
const telemetry = useTelemetry();
beforeEach(() => traceOpenAIAgents(agents));

const AGENT = "invoke_agent triage";
const client = (scenario) => new OpenAI({ apiKey: "test", baseURL: `${server.url(scenario)}/v1` });
const toolThat = (execute, name = "get_weather") =>
  agents.tool({ name, description: "Looks it up", parameters: z.object({ city: z.string() }), execute });
const query = (name) => async () => {
  await setImmediate();
  trace.getTracer("app").startSpan(name).end();
  return MARK;
};

/** The Responses API's spans name the model only once it has answered. */
async function expectSpans(...tree) {
  await telemetry.settled();
  expect(telemetry.tree().map((line) => line.replace(/ mock-model\S*/, ""))).toEqual(tree);
}
async function expectBilledCalls(...tree) {
  await expectSpans(...tree);
  expect(telemetry.tokens()).toEqual(server.billed);
}

const RUNNERS = {
  plain: async (agent, options, runner = new agents.Runner()) => (await runner.run(agent, MARK, options)).finalOutput,
  async streamed(agent, options, runner = new agents.Runner()) {
    const result = await runner.run(agent, MARK, { ...options, stream: true });
    for await (const _ of result);
    await result.completed;
    return result.finalOutput;
  },
};

describe.each([
  ["Responses", agents.OpenAIResponsesModel],
  ["Chat Completions", agents.OpenAIChatCompletionsModel],
])("%s", (_, Model) => {
  const agentFor = (scenario, { using = client(scenario), ...settings } = {}) =>
    new agents.Agent({ name: "triage", instructions: MARK, model: new Model(using, "mock-model"), ...settings });

  describe.each(Object.entries(RUNNERS))("%s", (_, run) => {
    it("nests each parallel tool's own spans under it", async () => {
      const tools = [toolThat(query("db.a"), "a"), toolThat(query("db.b"), "b")];
      expect(await run(agentFor("parallel", { tools }))).toBe(ANSWER);
      await expectBilledCalls(
        AGENT,
        "  chat",
        "  execute_tool a",
        "    db.a",
        "  execute_tool b",
        "    db.b",
        "  chat",
      );
    });

    it("marks a tool that throws, and lets the run go on", async () => {
      const tools = [toolThat(() => Promise.reject(new TypeError(MARK)))];
      expect(await run(agentFor("tool", { tools }))).toBe(ANSWER);
      await expectBilledCalls(AGENT, "  chat", "  execute_tool get_weather !tool_error", "  chat");
    });

    it("nests a hand-off under the agent that made it", async () => {
      await run(agentFor("handoff", { handoffs: [agentFor("text", { name: "billing" })] }));
      await expectBilledCalls(
        AGENT,
        "  chat",
        "  execute_tool transfer_to_billing",
        "  invoke_agent billing",
        "    chat",
      );
    });

    it("nests an agent that a tool runs, and keeps its tokens without sensitive data", async () => {
      const runner = new agents.Runner({ traceIncludeSensitiveData: false });
      const tools = [toolThat(() => run(agentFor("text", { name: "billing" }), {}, runner))];
      await run(agentFor("tool", { tools }), {}, runner);
      await expectSpans(
        AGENT,
        "  chat",
        "  execute_tool get_weather",
        "    invoke_agent billing",
        "      chat",
        "  chat",
      );
      expect(telemetry.tokens()).toEqual({ ...server.billed, reasoning: 0 });
    });

    it("makes one span of a call that is retried", async () => {
      await run(agentFor("retry"));
      await expectBilledCalls(AGENT, "  chat");
    });

    it("fails on an HTTP error", async () => {
      await expect(run(agentFor("http-error"))).rejects.toBeInstanceOf(OpenAI.BadRequestError);
      await telemetry.settled();
      expect(telemetry.tree()).toEqual([`${AGENT} !Error`, expect.stringMatching(/^ {2}chat.* !/)]);
    });

    it("is cancelled by an abort", async () => {
      const controller = new AbortController();
      const running = run(agentFor("slow"), { signal: controller.signal }).catch(() => {});
      await vi.waitFor(() => expect(server.requests).toHaveLength(1));
      controller.abort();
      await running;
      await expectSpans(`${AGENT} (cancelled)`, "  chat (cancelled)");
    });

    it("records each call once beside the middleware and the openai adapter", async () => {
      const agent = agentFor("tool", { using: traceOpenAI(client("tool")), tools: [toolThat(query("db"))] });
      await new TelemetryMiddleware({ agentName: "triage" }).onTurn({}, () => run(agent));
      await expectBilledCalls(AGENT, "  chat", "  execute_tool get_weather", "    db", "  chat");
    });
  });

  it("is cancelled by a break", async () => {
    let events = 0;
    for await (const _ of await agents.run(agentFor("slow"), MARK, { stream: true })) if (++events === 2) break;
    await expectSpans(`${AGENT} (cancelled)`, "  chat (cancelled)");
  });

  it("ends the turn that returns a streamed run when that completes", async () => {
    const start = () => agents.run(agentFor("text"), MARK, { stream: true });
    const run = await new TelemetryMiddleware({ agentName: "triage" }).onTurn({}, start);
    for await (const _ of run.toTextStream());
    await expectBilledCalls(AGENT, "  chat");
  });

  it("fails on a dropped socket", async () => {
    await expect(RUNNERS.streamed(agentFor("cut"))).rejects.toThrow();
    await expectSpans(`${AGENT} !TypeError`, "  chat !TypeError");
  });

  it("shows on the turn that a tool waits for approval, and that it is denied", async () => {
    const tools = [
      agents.tool({ name: "pay", description: "Pays", parameters: z.object({}), needsApproval: true, execute() {} }),
    ];
    const agent = agentFor("tool", { tools });
    const { state, interruptions } = await agents.run(agent, MARK);
    state.reject(interruptions[0]);
    await agents.run(agent, state);
    await expectBilledCalls(AGENT, "  chat", AGENT, "  execute_tool pay !approval_denied", "  chat");
    expect(telemetry.interventions()).toEqual([["approval_requested"], ["approval_denied"]]);
  });

  it("gives tool calls their ids, and says where work is handed", async () => {
    traceOpenAIAgents(agents, { semconv: "0.1.0" });
    const billing = agentFor("text", { name: "billing" });
    await RUNNERS.plain(agentFor("handoff", { handoffs: [billing] }));
    await RUNNERS.plain(agentFor("tool", { tools: [toolThat(() => RUNNERS.plain(billing))] }));
    await telemetry.settled();
    const transfer = (mode) => ({
      "gen_ai.tool.call.id": expect.stringMatching(/^call_/),
      "gen_ai.transfer.mode": mode,
      "gen_ai.transfer.target.name": "billing",
    });
    expect(telemetry.span("execute_tool transfer_to_billing").attributes).toMatchObject(transfer("pass_control"));
    expect(telemetry.span("execute_tool get_weather").attributes).toMatchObject(transfer("return_to_caller"));
  });

  it("shows a guardrail and a step limit on the turn", async () => {
    const inputGuardrails = [{ name: "g", runInParallel: false, execute: async () => ({ tripwireTriggered: true }) }];
    await expect(agents.run(agentFor("text", { inputGuardrails }), MARK)).rejects.toThrow();
    await expect(
      agents.run(agentFor("tool", { tools: [toolThat(() => MARK)] }), MARK, { maxTurns: 1 }),
    ).rejects.toThrow();
    await telemetry.settled();
    expect(telemetry.interventions()).toEqual([["guardrail"], ["step_limit"]]);
    expect(telemetry.tree().slice(0, 2)).toEqual([
      `${AGENT} !InputGuardrailTripwireTriggered`,
      `${AGENT} !MaxTurnsExceededError`,
    ]);
  });

  it("captures content when asked, and takes the group for the conversation", async () => {
    traceOpenAIAgents(agents, { captureContent: true });
    await RUNNERS.plain(agentFor("tool", { tools: [toolThat(query("db"))] }), {}, new agents.Runner({ groupId: "c1" }));
    await telemetry.settled({ content: true });
    expect(telemetry.span("execute_tool get_weather").attributes["gen_ai.tool.call.arguments"]).toContain(MARK);
    expect(telemetry.spans().at(-1).attributes).toMatchObject({
      "gen_ai.conversation.id": "c1",
      "gen_ai.provider.name": "openai",
      "gen_ai.input.messages": expect.stringMatching(/"tool_call".*"tool_call_response"/),
      "gen_ai.output.messages": expect.stringContaining(ANSWER),
    });
  });

  it("keeps runs that overlap apart", async () => {
    await Promise.all([1, 2].map(() => RUNNERS.streamed(agentFor("tool", { tools: [toolThat(query("db"))] }))));
    const one = [AGENT, "  chat", "  execute_tool get_weather", "    db", "  chat"];
    await expectBilledCalls(...one, ...one);
  });
});

it("takes a finished stream without usage for a success", async () => {
  const withoutUsage = async (...request) => {
    const response = await fetch(...request);
    return new Response((await response.text()).replace(/data: .*"usage".*/, ""), response);
  };
  const model = new agents.OpenAIChatCompletionsModel(
    client("text").withOptions({ fetch: withoutUsage }),
    "mock-model",
  );
  await RUNNERS.streamed(new agents.Agent({ name: "triage", model }));
  await expectSpans(AGENT, "  chat");
  expect(telemetry.spans()[1].attributes).not.toHaveProperty(["gen_ai.usage.input_tokens"]);
});

it.each([
  [{}, 0],
  [{ keepProcessors: true }, 1],
])("with %j, the processor that was there sees %i traces", async (options, traces) => {
  const ignore = async () => {};
  const earlier = {
    onTraceStart: vi.fn(ignore),
    onTraceEnd: ignore,
    onSpanStart: ignore,
    onSpanEnd: ignore,
    shutdown: ignore,
    forceFlush: ignore,
  };
  agents.setTraceProcessors([earlier]);
  traceOpenAIAgents(agents, options);
  const model = new agents.OpenAIResponsesModel(client("tool"), "mock-model");
  await agents.run(new agents.Agent({ name: "triage", model, tools: [toolThat(query("db"))] }), MARK);
  expect(earlier.onTraceStart).toHaveBeenCalledTimes(traces);
  await expectBilledCalls(AGENT, "  chat", "  execute_tool get_weather", "    db", "  chat");
});
