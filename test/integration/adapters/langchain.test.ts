import { setImmediate } from "node:timers/promises";
import { BaseRetriever } from "@langchain/core/retrievers";
import { ChatGoogleGenerativeAI } from "@langchain/google-genai";
import { interrupt, MemorySaver, MessagesAnnotation, START, StateGraph } from "@langchain/langgraph";
import { ChatOpenAI } from "@langchain/openai";
import { trace } from "@opentelemetry/api";
import { createAgent, tool } from "langchain";
import OpenAI from "openai";
import { traceLangChain } from "spanwright/adapters/langchain";
import { traceOpenAI } from "spanwright/adapters/openai";
import { TelemetryMiddleware } from "spanwright/middleware";
import { describe, expect, it, vi } from "vitest";
import { z } from "zod";
import { useTelemetry } from "../../support/agent-telemetry.js";
import { MINUTE, useFakeClock } from "../../support/clock.js";
import { ANSWER, MARK, RESPONSE_MODEL, useModelServer } from "../../support/model-server.js";

vi.stubEnv("LANGSMITH_TRACING", "false");
const server = useModelServer();
const telemetry = useTelemetry();
const AGENT = "invoke_agent triage";
const CHAT = "  chat mock-model";
const NODE = "  invoke_workflow work";
const TOOL = "  execute_tool get_weather";

const baseURL = (scenario) => `${server.url(scenario)}/v1`;
const modelFor = (scenario, settings = {}) =>
  new ChatOpenAI({
    model: "mock-model",
    apiKey: "test",
    maxRetries: 0,
    configuration: { baseURL: baseURL(scenario) },
    ...settings,
  });
const toolThat = (run, name = "get_weather") =>
  tool(run, { name, description: "Looks it up", schema: z.object({ city: z.string() }) });
const traced = (config = {}, options = {}) => ({ callbacks: [traceLangChain(options)], ...config });
const input = { messages: MARK };

async function expectSpans(...tree) {
  await telemetry.settled();
  expect(telemetry.tree()).toEqual(tree);
}
async function expectBilledCalls(...tree) {
  await expectSpans(...tree);
  expect(telemetry.tokens()).toEqual(server.billed);
}

const RUNNERS = {
  invoke: (agent, config) => agent.invoke(input, traced(config)),
  async stream(agent, config) {
    for await (const _ of await agent.stream(input, traced({ streamMode: "messages", ...config })));
  },
};

describe.each([
  ["Chat Completions", {}],
  ["Responses", { useResponsesApi: true }],
])("%s", (_, api) => {
  const agentFor = (scenario, tools = [], { name = "triage", ...settings } = {}) =>
    createAgent({ name, systemPrompt: MARK, model: modelFor(scenario, { ...api, ...settings }), tools });

  describe.each(Object.entries(RUNNERS))("%s", (_, run) => {
    it("records parallel tools, and none of the graph's nodes", async () => {
      await run(agentFor("parallel", [toolThat(() => MARK), toolThat(() => MARK, "get_time")]), {
        configurable: { thread_id: "c1" },
      });
      await expectBilledCalls(AGENT, CHAT, TOOL, "  execute_tool get_time", CHAT);
      expect(telemetry.spans()[1].attributes).toMatchObject({
        "gen_ai.provider.name": "openai",
        "gen_ai.conversation.id": "c1",
        "gen_ai.response.model": RESPONSE_MODEL,
      });
      expect(telemetry.spans()[2].attributes["gen_ai.tool.call.id"]).toMatch(/^call_/);
    });

    it("marks a tool that throws, whose error still reaches the model", async () => {
      await run(agentFor("tool", [toolThat(() => Promise.reject(new TypeError(`${MARK} is closed`)))]));
      await expectBilledCalls(AGENT, CHAT, `${TOOL} !TypeError`, CHAT);
      expect(JSON.stringify(server.requests.at(-1))).toContain("is closed");
    });

    it("nests an agent that a tool hands off to", async () => {
      const billing = agentFor("text", [], { name: "billing" });
      await run(agentFor("handoff", [toolThat(() => billing.invoke(input).then(() => MARK), "ask_billing")]));
      await expectBilledCalls(
        AGENT,
        CHAT,
        "  execute_tool ask_billing",
        "    invoke_agent billing",
        `    ${CHAT}`,
        CHAT,
      );
    });

    it("fails on an HTTP error", async () => {
      await expect(run(agentFor("http-error"))).rejects.toThrow(MARK);
      await telemetry.settled();
      expect(telemetry.tree().map((line) => line.split("!")[0])).toEqual([`${AGENT} `, `${CHAT} `]);
    });

    it("is cancelled by an abort", async () => {
      const controller = new AbortController();
      const running = run(agentFor("slow"), { signal: controller.signal }).catch(() => {});
      await vi.waitFor(() => expect(server.requests).toHaveLength(1));
      controller.abort();
      await running;
      await expectSpans(`${AGENT} (cancelled)`, `${CHAT} (cancelled)`);
    });
  });

  it("makes one span of a call that is retried", async () => {
    await RUNNERS.invoke(agentFor("retry", [], { maxRetries: 2 }));
    await expectBilledCalls(AGENT, CHAT);
  });

  it("fails on a dropped socket", async () => {
    await expect(RUNNERS.stream(agentFor("cut"))).rejects.toThrow();
    await expectSpans(`${AGENT} !TypeError`, `${CHAT} !TypeError`);
  });

  it("is cancelled by a break", async () => {
    for await (const _ of await agentFor("slow").stream(input, traced({ streamMode: "messages" }))) break;
    await expectSpans(`${AGENT} (cancelled)`, `${CHAT} (cancelled)`);
  });

  it("is cancelled by a break from a bare model's stream", async () => {
    const clock = useFakeClock();
    let chunks = 0;
    for await (const chunk of await modelFor("slow", api).stream(MARK, traced()))
      if (chunk.text && ++chunks === 2) break;
    await clock.advance(11 * MINUTE);
    await expectSpans("chat mock-model (cancelled)");
  });

  it("captures content when asked", async () => {
    await agentFor("tool", [toolThat(() => "rain")]).invoke(input, traced({}, { captureContent: true }));
    await telemetry.settled({ content: true });
    expect(telemetry.span(TOOL.trim()).attributes["gen_ai.tool.call.result"]).toBe("rain");
    expect(telemetry.spans().at(-1).attributes).toMatchObject({
      "gen_ai.input.messages": expect.stringMatching(/"system".*"user".*"tool_call".*"tool_call_response"/),
      "gen_ai.output.messages": expect.stringContaining(ANSWER),
    });
  });
});

it("a graph is a workflow, with its nodes, retrievals and agents, and an interrupt is no failure", async () => {
  class Library extends BaseRetriever {
    lc_namespace = ["test"];
    _getRelevantDocuments = async () => [{ id: "d1", pageContent: MARK, metadata: {} }];
  }
  const graph = new StateGraph(MessagesAnnotation)
    .addNode("find", () => new Library().invoke(MARK).then(() => ({})))
    .addNode("answer", createAgent({ name: "triage", model: modelFor("text") }).graph)
    .addNode("approve", () => interrupt(MARK))
    .addEdge(START, "find")
    .addEdge("find", "answer")
    .addEdge("answer", "approve")
    .compile({ name: "support", checkpointer: new MemorySaver() });
  await graph.invoke(input, traced({ configurable: { thread_id: "c1" } }));
  await expectBilledCalls(
    "invoke_workflow support",
    "  invoke_workflow find",
    "    retrieval",
    "  invoke_workflow answer",
    `    ${AGENT}`,
    `    ${CHAT}`,
    "  invoke_workflow approve",
  );
  expect(telemetry.interventions()).toEqual([["approval_requested"]]);
});

it("records each call once beside the middleware, the openai adapter and a second handler", async () => {
  const client = traceOpenAI(new OpenAI({ apiKey: "test", baseURL: baseURL("tool") }));
  const model = modelFor("tool");
  model.completions.client = client;
  const ask = () => client.chat.completions.create({ model: "mock-model", messages: [] }).then(() => MARK);
  const agent = createAgent({ name: "triage", model, tools: [toolThat(ask)] });
  const callbacks = [traceLangChain(), traceLangChain()];
  await new TelemetryMiddleware({ agentName: "triage" }).onTurn({}, () => agent.invoke(input, { callbacks }));
  await expectBilledCalls(AGENT, CHAT, TOOL, `  ${CHAT}`, CHAT);
});

describe.each(Object.entries(RUNNERS))("%s", (_, run) => {
  const tracer = () => trace.getTracer("app");
  const agentWith = (scenario, ...tools) => createAgent({ name: "triage", model: modelFor(scenario), tools });

  it("nests each parallel tool's own spans under it", async () => {
    const query = (name) =>
      toolThat(() => setImmediate().then(() => tracer().startSpan(`db.${name}`).end() ?? MARK), name);
    await run(agentWith("parallel", query("a"), query("b")));
    await expectBilledCalls(AGENT, CHAT, "  execute_tool a", "    db.a", "  execute_tool b", "    db.b", CHAT);
  });

  it("keeps a tool's own span between it and the model that it calls", async () => {
    const ask = (span) =>
      modelFor("text")
        .invoke(MARK)
        .then(() => span.end() ?? MARK);
    await run(
      agentWith(
        "tool",
        toolThat(() => tracer().startActiveSpan("plan", ask)),
      ),
    );
    await expectBilledCalls(AGENT, CHAT, TOOL, "    plan", `    ${CHAT}`, CHAT);
  });
});

const graphOf = (node, options = {}) =>
  new StateGraph(MessagesAnnotation).addNode("work", node, options).addEdge(START, "work").compile({ name: "support" });

it("records a call once that a node makes through the middleware, and parallel calls each once", async () => {
  const ask = () => modelFor("text").invoke(MARK);
  const node = async () => {
    await new TelemetryMiddleware().onLlmCall({}, ask);
    await Promise.all([ask(), setImmediate().then(ask)]);
    return {};
  };
  await graphOf(node).invoke(input, traced());
  await expectBilledCalls("invoke_workflow support", NODE, ...Array(3).fill(`  ${CHAT}`));
});

it("does not take the wait before a node's retry for a break", async () => {
  const node = vi.fn(() => ({})).mockRejectedValueOnce(new Error(MARK));
  const retryPolicy = { initialInterval: 1, jitter: false, logWarning: false };
  await graphOf(node, { retryPolicy }).invoke(input, traced({}));
  await expectSpans("invoke_workflow support", `${NODE} !Error`, NODE);
});

it("ends a graph that is left between two nodes", async () => {
  const agent = createAgent({ name: "triage", model: modelFor("tool"), tools: [toolThat(() => setImmediate(MARK))] });
  for await (const _ of await agent.stream(input, traced({ streamMode: "updates" }))) break;
  await telemetry.settled();
  expect(telemetry.tree().slice(0, 2)).toEqual([`${AGENT} (cancelled)`, CHAT]);
});

it("shows on the turn that a graph has reached its limit of steps", async () => {
  const agent = createAgent({ name: "triage", model: modelFor("tool"), tools: [toolThat(() => MARK)] });
  await expect(RUNNERS.invoke(agent, { recursionLimit: 2 })).rejects.toThrow();
  await expectBilledCalls(`${AGENT} !GraphRecursionError`, CHAT, TOOL);
  expect(telemetry.interventions()).toEqual([["step_limit"]]);
});

it("counts Gemini's thoughts, which LangChain has only in the total", async () => {
  const model = new ChatGoogleGenerativeAI({ model: "mock-model", apiKey: "test", baseUrl: server.url("reasoning") });
  await model.invoke(MARK, traced());
  await expectBilledCalls("chat mock-model");
});

it("takes a time-out for a failure", async () => {
  const agent = createAgent({ name: "triage", model: modelFor("slow") });
  await RUNNERS.invoke(agent, { signal: AbortSignal.timeout(500) }).catch(() => {});
  await expectSpans(`${AGENT} !TimeoutError`, `${CHAT} !TimeoutError`);
});

it("keeps the tokens of a model's stream that goes on after the deadline", async () => {
  const clock = useFakeClock();
  const callbacks = [traceLangChain(), traceLangChain()];
  let chunks = 0;
  for await (const _ of await modelFor("text").stream(MARK, { callbacks })) {
    if (++chunks === 3) await clock.advance(11 * MINUTE);
  }
  await expectBilledCalls("chat mock-model (cancelled)", "  record_usage model_call");
});
