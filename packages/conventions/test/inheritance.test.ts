import { setImmediate as tick } from "node:timers/promises";
import { context, propagation, ROOT_CONTEXT, trace } from "@opentelemetry/api";
import fc from "fast-check";
import { expect, it } from "vitest";
import { chat, executeTool, invokeAgent, plan, retrieval } from "#conventions";
import { createTelemetry, withAttributes } from "#runtime";
import { startSdk } from "../../../test/support/sdk.js";

const CONVERSATION = "gen_ai.conversation.id";
const AGENT = "gen_ai.agent.name";

function setUp(options = {}, sdkOptions = {}) {
  const sdk = startSdk(sdkOptions);
  const t = createTelemetry({ ...sdk.providers, ...options });
  const tool = (toolName, options?) => executeTool.run(t, { toolName }, () => {}, options);
  return { sdk, t, tool, attributesOf: (name) => sdk.span(name).attributes };
}

it("hands the conversation and the agent's name down, from the start and through other libraries' spans", () => {
  const atStart = {};
  const onStart = (span) =>
    Object.assign(atStart, { [span.name]: [span.attributes[CONVERSATION], span.attributes[AGENT]] });
  const { sdk, t, tool } = setUp({}, { spanProcessors: [{ onStart, onEnd() {} }] });
  invokeAgent.run(t, { agentName: "triage", conversationId: "c1" }, () => {
    plan.run(t, {}, () => {});
    retrieval.run(t, {}, () =>
      sdk.providers.tracerProvider.getTracer("http").startActiveSpan("GET", () => tool("deep")),
    );
    invokeAgent.run(t, { agentName: "billing" }, () => tool("inner"));
    invokeAgent.run(t, {}, () => tool("unnamed"));
    tool("root", { root: true });
    tool("apart", { inherit: false });
  });
  tool("after");

  expect(atStart).toEqual({
    "invoke_agent triage": ["c1", "triage"],
    "plan triage": ["c1", "triage"],
    retrieval: ["c1", "triage"],
    GET: [undefined, undefined],
    "execute_tool deep": ["c1", "triage"],
    "invoke_agent billing": ["c1", "billing"],
    "execute_tool inner": ["c1", "billing"],
    invoke_agent: ["c1", undefined],
    "execute_tool unnamed": ["c1", undefined],
    "execute_tool root": [undefined, undefined],
    "execute_tool apart": [undefined, undefined],
    "execute_tool after": [undefined, undefined],
  });
});

it("hands down a conversation id that arrives late", () => {
  const { t, tool, attributesOf } = setUp();
  invokeAgent.run(t, {}, (span) =>
    withAttributes({}, () => {
      span.set({ conversationId: "late" });
      tool("a");
    }),
  );

  expect(attributesOf("execute_tool a")[CONVERSATION]).toBe("late");
});

it("keeps other values of the context, such as baggage", () => {
  const { t } = setUp();
  const baggage = propagation.createBaggage({ user: { value: "u1" } });
  context.with(propagation.setBaggage(ROOT_CONTEXT, baggage), () =>
    invokeAgent.run(t, {}, () =>
      plan.run(t, {}, () => {
        expect(propagation.getActiveBaggage()).toBe(baggage);
        expect(propagation.getBaggage(propagation.deleteBaggage(context.active()))).toBeUndefined();
      }),
    ),
  );
});

it("keeps a context's values apart from those of the contexts made from it", () => {
  const { t } = setUp();
  const { context: first, otel } = invokeAgent.start(t, {});
  const step = fc.tuple(
    fc.constantFrom(Symbol("a"), Symbol("b"), Symbol("c")),
    fc.option(fc.nat(), { nil: undefined }),
  );
  const property = fc.property(fc.array(step), (steps) => {
    const pairs = [[first, ROOT_CONTEXT]];
    for (const [key, value] of steps)
      pairs.push(pairs.at(-1).map((one) => (value ? one.setValue(key, value) : one.deleteValue(key))));
    for (const [ours, theirs] of pairs) {
      expect(steps.map(([key]) => ours.getValue(key))).toEqual(steps.map(([key]) => theirs.getValue(key)));
      expect(trace.getSpan(ours)).toBe(otel);
    }
  });
  fc.assert(property, { seed: 1 });
});

it("keeps withAttributes to its own request", async () => {
  const { t, tool, attributesOf } = setUp({ spanAttributes: { tenant: "none", team: "x" } });
  const request = (tenant) =>
    withAttributes({ tenant }, async () => {
      await tick();
      withAttributes({ user: "u" }, () => invokeAgent.run(t, {}, () => tool(tenant), { parent: ROOT_CONTEXT }));
    });
  await Promise.all([request("a"), request("b")]);
  tool("outside");

  expect(attributesOf("execute_tool a")).toMatchObject({ tenant: "a", team: "x", user: "u" });
  expect(attributesOf("execute_tool b")).toMatchObject({ tenant: "b" });
  expect(attributesOf("execute_tool outside")).toMatchObject({ tenant: "none" });
});

it("lets declared attributes win over custom ones, and gates content however it arrives", () => {
  const spanAttributes = { "gen_ai.operation.name": "x", "gen_ai.tool.name": "x", "gen_ai.tool.call.result": "secret" };
  const { tool, attributesOf } = setUp({ spanAttributes });
  tool("find");

  expect(attributesOf("execute_tool find")).toEqual({
    "gen_ai.operation.name": "execute_tool",
    "gen_ai.tool.name": "find",
    "spanwright.conventions": "gen-ai@1.41",
  });
});

it.each([128, 12])("never lets custom attributes crowd out ours under a limit of %i", (attributeCountLimit) => {
  const spanAttributes = Object.fromEntries(Array.from({ length: 300 }, (_, index) => [`custom.${index}`, index]));
  const spanLimits = { attributeCountLimit };
  const { t, attributesOf } = setUp({ spanAttributes, spanLimits, captureContent: true }, { spanLimits });
  chat.run(t, { providerName: "openai", requestModel: "m" }, (span) => {
    span.set({ usageInputTokens: 1, outputMessages: [] });
    span.fail(new Error());
  });

  const attributes = attributesOf("chat m");
  expect(attributes).toMatchObject({
    "gen_ai.usage.input_tokens": 1,
    "gen_ai.output.messages": "[]",
    "error.type": "Error",
  });
  expect(Object.keys(attributes)).toHaveLength(attributeCountLimit);
});
