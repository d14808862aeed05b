import { AlwaysOffSampler } from "@opentelemetry/sdk-trace-base";
import { expect, it } from "vitest";
import { TelemetryMiddleware } from "#middleware";
import { chatCompletions } from "../../../test/support/mock-model/openai.js";
import { startSdk } from "../../../test/support/sdk.js";
import { drain, streamOf, TEXT } from "./support.js";

/** Two model calls and two tools of bob's own, and one call of a sub-agent, none of them sampled. */
async function measure(semconv) {
  const sdk = startSdk({ sampler: new AlwaysOffSampler() });
  const options = { ...sdk.providers, semconv, modelName: "mock-model", spanAttributes: { "acme.user": "u1" } };
  const [bob, clerk] = ["bob", "clerk"].map((agentName) => new TelemetryMiddleware({ ...options, agentName }));
  const ask = (agent) => agent.onLlmCall({}, () => chatCompletions.whole(TEXT));
  await bob.onTurn({ conversationId: "c1" }, async () => {
    await drain(bob.onLlmCall({}, () => streamOf(chatCompletions.events(TEXT))));
    bob.onToolExecution({ name: "delegate", callId: "call_1" }, () => clerk.onTurn({}, () => ask(clerk)));
    bob.onToolExecution({ name: "approve" }, () => bob.onHumanInput({}, () => new RangeError()));
    ask(bob);
  });
  expect(sdk.spans()).toEqual([]);
  return sdk.metrics();
}

const by = (metric, key, read = ({ sum }) => sum) =>
  Object.fromEntries(metric.dataPoints.map(({ attributes, value }) => [attributes[key], read(value)]));

it("measures durations, tokens and calls per invocation, whatever the sampling", async () => {
  const metrics = await measure("1.41");
  expect(by(metrics["gen_ai.client.token.usage"], "gen_ai.token.type")).toEqual({ input: 360, output: 60 });
  expect(by(metrics["gen_ai.invoke_agent.inference_calls"], "gen_ai.agent.name")).toEqual({ bob: 2, clerk: 1 });
  expect(by(metrics["gen_ai.invoke_agent.tool_calls"], "gen_ai.agent.name")).toEqual({ bob: 2, clerk: 0 });
  const counts = (name, key) => by(metrics[name], key, ({ count }) => count);
  expect(counts("gen_ai.client.operation.duration", "gen_ai.operation.name")).toMatchObject({ chat: 3 });
  expect(counts("gen_ai.client.operation.time_to_first_chunk", "gen_ai.provider.name")).toEqual({ openai: 1 });
  expect(counts("gen_ai.execute_tool.duration", "error.type")).toEqual({ undefined: 1, RangeError: 1 });
  expect(counts("gen_ai.invoke_agent.duration", "gen_ai.agent.name")).toEqual({ bob: 1, clerk: 1 });
  expect(counts("ag2.human_input.duration", "gen_ai.agent.name")).toEqual({ bob: 1 });
  const [{ value }] = metrics["gen_ai.invoke_agent.tool_calls"].dataPoints;
  expect(value.buckets.boundaries).toEqual([1, 2, 4, 8, 16, 32, 64, 128]);
});

it("adds the token counters at 0.1.0", async () => {
  const metrics = await measure("0.1.0");
  const total = (name) => metrics[`gen_ai.client.inference.usage.${name}_tokens`].dataPoints[0].value;
  expect(["input", "output", "cache_read.input", "reasoning.output"].map(total)).toEqual([360, 60, 300, 15]);
});

it.each(["1.36", "1.41", "0.1.0"])("puts nothing unbounded on a metric at %s", async (semconv) => {
  const values = Object.values(await measure(semconv))
    .flatMap(({ dataPoints }) => dataPoints)
    .flatMap(({ attributes }) => Object.values(attributes));
  expect(values).toContain("mock-model");
  expect(values.filter((value) => /^(c1|u1|call_|chatcmpl)/.test(value))).toEqual([]);
});

it("splits tokens by modality at 0.1.0, and has a zero for a call without usage", async () => {
  const sdk = startSdk();
  const middleware = new TelemetryMiddleware({ ...sdk.providers, semconv: "0.1.0", providerName: "openai" });
  const usage = { prompt_tokens: 300, completion_tokens: 50, prompt_tokens_details: { audio_tokens: 100 } };
  middleware.onLlmCall({}, () => ({ choices: [], usage }));
  middleware.startLlmCall().fail(new RangeError());
  const metrics = await sdk.metrics();
  expect(sdk.spans()[0].attributes["gen_ai.usage.audio.input_tokens"]).toBe(100);
  expect(by(metrics["gen_ai.client.inference.usage.input_tokens"], "gen_ai.token.modality", Number)).toEqual({
    audio: 100,
    unknown: 200,
  });
  expect(metrics["gen_ai.client.inference.operation.input_tokens"].dataPoints.map(({ value }) => value.sum)).toEqual([
    300, 0,
  ]);
});

it.each([
  ["knows the tools on offer", [{ type: "function", function: { name: "find" } }], 2],
  ["does not", undefined, 17],
])("bounds the names that a model makes up, where the turn %s", async (_, tools, labels) => {
  const sdk = startSdk();
  const middleware = new TelemetryMiddleware(sdk.providers);
  middleware.onTurn({}, () => {
    middleware.onLlmCall({ tools }, () => {});
    for (const name of ["find", ...Array(200).keys()])
      middleware.onToolExecution({ name: `${name}` }, () => new RangeError());
  });
  const names = Object.keys(by((await sdk.metrics())["gen_ai.execute_tool.duration"], "gen_ai.tool.name"));
  expect(names).toHaveLength(labels);
  expect(names).toEqual(expect.arrayContaining(["find", "_OTHER"]));
});
