import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { chat, convert, converterTo, event, span, stamped, upgraded } from "./support.js";

const PROVIDER = "gen_ai.provider.name";
const INPUT_TOKENS = "gen_ai.usage.input_tokens";
const OUTPUT_TOKENS = "gen_ai.usage.output_tokens";
const text = (content) => ({ type: "text", content });
const call = { type: "tool_call", id: "c1", name: "weather", arguments: { city: "Oslo" } };
const history = [
  { role: "user", parts: [text("Oslo?")] },
  { role: "assistant", parts: [call] },
  { role: "tool", parts: [{ type: "tool_call_response", id: "c1", response: "sunny" }] },
];
const answer = [{ role: "assistant", parts: [call], finish_reason: "tool_call" }];
const tools = [{ type: "function", name: "weather", parameters: { type: "object" } }];

const expectedChat = {
  name: "chat m",
  kind: "CLIENT",
  "gen_ai.operation.name": "chat",
  "gen_ai.request.model": "m",
  [PROVIDER]: "openai",
  [INPUT_TOKENS]: 120,
  "gen_ai.usage.cache_read.input_tokens": 100,
  "gen_ai.response.finish_reasons": ["tool_call"],
  "gen_ai.input.messages": history,
  "gen_ai.output.messages": answer,
};

describe("ag2-python", () => {
  const llm = (attributes, fields) => chat({ "ag2.span.type": "llm", ...attributes }, fields);
  const calling = {
    content: null,
    role: "assistant",
    tool_calls: [{ id: "c1", type: "function", function: { arguments: '{"city":"Oslo"}', name: "weather" } }],
  };
  const original = llm({
    [PROVIDER]: "openai",
    [INPUT_TOKENS]: 120,
    "gen_ai.usage.cache_read_input_tokens": 100,
    "gen_ai.response.finish_reasons": ["tool_calls"],
    "gen_ai.input.messages": JSON.stringify([
      { content: "Oslo?", role: "user" },
      calling,
      { role: "tool", tool_call_id: "c1", content: "sunny" },
    ]),
    "gen_ai.output.messages": JSON.stringify([calling]),
  });

  it("goes up, and down again from the newest version", () => {
    expect(upgraded(original)).toEqual({ ...expectedChat, "ag2.span.type": "llm" });
    const newest = convert(original, "0.1.0", { structured: true, exact: true });
    expect(convert(newest, "ag2-python", { from: "0.1.0" })).toEqual(original);
  });

  const usage = (provider, input, cached, output, thinking) => ({
    ...(provider && { [PROVIDER]: provider }),
    [INPUT_TOKENS]: input,
    [OUTPUT_TOKENS]: output,
    "gen_ai.usage.cache_creation_input_tokens": cached,
    "gen_ai.usage.thinking_tokens": thinking,
    "ag2.usage.total_tokens": input + output,
  });

  it.each([
    ["anthropic", 500, 600, 9],
    ["bedrock", 500, 600, 9],
    ["openai", 500, 500, 9],
    ["google", 500, 500, 13],
    [undefined, 20, 120, 9],
    [undefined, 500, 500, 9],
  ])("gives %s's input of %d, with 100 cached, as %d", (provider, reported, input, output) => {
    const { attributes } = convert(llm(usage(provider, reported, 100, 9, 4)), "1.41");
    expect([attributes[INPUT_TOKENS], attributes[OUTPUT_TOKENS]]).toEqual([input, output]);
  });

  it("adds the cache once, also when told again that kept keys are AG2's", () => {
    const again = converterTo("1.41", { from: "ag2-python", keepOld: true });
    expect(again(again(llm(usage("anthropic", 500, 100, 9, 4)))).attributes[INPUT_TOKENS]).toBe(600);
  });

  it("adds the cache to a span that was written as AG2's with both names", () => {
    const current = convert(llm(usage("anthropic", 500, 100, 9, 4)), "1.41");
    const both = convert(current, "ag2-python", { from: "1.41", keepOld: true });
    expect(convert(stamped(both, "ag2-python"), "1.41").attributes).toMatchObject(current.attributes);
  });

  it("gives back every count after going up and down", () => {
    const up = converterTo("0.1.0");
    const down = converterTo("ag2-python");
    const providers = fc.constantFrom("anthropic", "bedrock", "google", "openai");
    const property = fc.property(providers, fc.nat(), fc.nat(), fc.nat(), fc.nat(), (...values) => {
      const record = llm(usage(...values));
      expect(stamped(down(stamped(up(record), "0.1.0")), "")).toEqual(stamped(record, ""));
    });
    fc.assert(property, { seed: 2 });
  });

  it("derives error.type only from an exception on a failed span", () => {
    const events = [event("exception", { "exception.type": "OSError" })];
    const cases = [{ status: "ERROR", events }, { status: "ERROR" }, { events }];
    expect(cases.map((fields) => upgraded(llm({}, fields))["error.type"])).toEqual(["OSError", undefined, undefined]);
  });
});

describe("vercel-ai", () => {
  it("converts a model call", () => {
    const vercelCall = { toolCallId: "c1", toolName: "weather", input: { city: "Oslo" } };
    const result = { type: "tool-result", toolCallId: "c1", output: { type: "text", value: "sunny" } };
    const record = span({
      "ai.operationId": "ai.generateText.doGenerate",
      "ai.model.provider": "openai.chat",
      "gen_ai.system": "openai.chat",
      "ai.model.id": "m",
      "ai.usage.inputTokens": 120,
      "ai.usage.cachedInputTokens": 100,
      "ai.response.finishReason": "tool-calls",
      "ai.response.text": "",
      "ai.response.toolCalls": JSON.stringify([vercelCall]),
      "ai.prompt.tools": [JSON.stringify({ type: "function", name: "weather", inputSchema: { type: "object" } })],
      "ai.prompt.messages": JSON.stringify([
        { role: "user", content: [{ type: "text", text: "Oslo?" }] },
        { role: "assistant", content: [{ type: "tool-call", ...vercelCall }] },
        { role: "tool", content: [result] },
      ]),
    });
    const extras = { "ai.operationId": "ai.generateText.doGenerate", "gen_ai.tool.definitions": tools };
    expect(upgraded(record)).toEqual({ ...expectedChat, ...extras });
  });

  it("makes the outer span an agent", () => {
    const prompt = JSON.stringify({ system: "Be brief.", prompt: "Oslo?" });
    const record = span({
      "ai.operationId": "ai.streamText",
      "ai.telemetry.functionId": "triage",
      "ai.prompt": prompt,
    });
    expect(upgraded(record)).toMatchObject({
      name: "invoke_agent triage",
      kind: "INTERNAL",
      "gen_ai.system_instructions": [text("Be brief.")],
      "gen_ai.input.messages": history.slice(0, 1),
    });
  });
});

describe("openinference", () => {
  const toolCall = (prefix) => ({
    [`${prefix}.message.role`]: "assistant",
    [`${prefix}.message.tool_calls.0.tool_call.id`]: "c1",
    [`${prefix}.message.tool_calls.0.tool_call.function.name`]: "weather",
    [`${prefix}.message.tool_calls.0.tool_call.function.arguments`]: '{"city":"Oslo"}',
  });

  it("gathers indexed keys by number, and leaves those that it does not know", () => {
    const kept = {
      "openinference.span.kind": "LLM",
      "llm.invocation_parameters": '{"model":"m"}',
      "llm.input_messages.0.message.mood": "calm",
    };
    const record = span({
      ...kept,
      "llm.system": "openai",
      "llm.model_name": "m-2026",
      "llm.token_count.prompt": 120,
      "llm.token_count.prompt_details.cache_read": 100,
      "llm.finish_reason": "tool_calls",
      "llm.input_messages.10.message.role": "tool",
      "llm.input_messages.10.message.tool_call_id": "c1",
      "llm.input_messages.10.message.content": "sunny",
      "llm.input_messages.0.message.role": "user",
      "llm.input_messages.0.message.contents.0.message_content.type": "text",
      "llm.input_messages.0.message.contents.0.message_content.text": "Oslo?",
      ...toolCall("llm.input_messages.2"),
      ...toolCall("llm.output_messages.0"),
    });
    expect(upgraded(record)).toEqual({ ...expectedChat, ...kept, "gen_ai.response.model": "m-2026" });
  });

  it("converts a tool, and invents no operation for a chain", () => {
    const tool = span({ "openinference.span.kind": "TOOL", "tool.name": "weather", "output.value": "sunny" });
    expect(upgraded(tool)).toMatchObject({ name: "execute_tool weather", "gen_ai.tool.call.result": "sunny" });
    const chain = span({ "openinference.span.kind": "CHAIN", "output.value": "sunny" });
    expect(convert(chain, "1.41")).toEqual(chain);
  });
});

describe("openllmetry", () => {
  const toolCall = (prefix) => ({
    [`${prefix}.role`]: "assistant",
    [`${prefix}.tool_calls.0.id`]: "c1",
    [`${prefix}.tool_calls.0.name`]: "weather",
    [`${prefix}.tool_calls.0.arguments`]: '{"city":"Oslo"}',
  });

  it("converts the older indexed keys", () => {
    const record = span({
      "llm.request.type": "chat",
      "gen_ai.system": "OpenAI",
      "gen_ai.request.model": "m",
      "gen_ai.usage.prompt_tokens": 120,
      "gen_ai.usage.cache_read_input_tokens": 100,
      "llm.request.functions.0.name": "weather",
      "llm.request.functions.0.parameters": '{"type":"object"}',
      "gen_ai.prompt.0.role": "user",
      "gen_ai.prompt.0.content": '[{"type": "text", "text": "Oslo?"}]',
      ...toolCall("gen_ai.prompt.1"),
      "gen_ai.prompt.2.role": "tool",
      "gen_ai.prompt.2.tool_call_id": "c1",
      "gen_ai.prompt.2.content": "sunny",
      ...toolCall("gen_ai.completion.0"),
      "gen_ai.completion.0.finish_reason": "tool_calls",
    });
    expect(upgraded(record)).toEqual({ ...expectedChat, "gen_ai.tool.definitions": tools });
  });

  it("converts a decorated workflow", () => {
    const record = span({ "traceloop.span.kind": "workflow", "traceloop.entity.name": "refunds" });
    expect(upgraded(record)).toMatchObject({ name: "invoke_workflow refunds", "gen_ai.workflow.name": "refunds" });
  });
});

it("never throws, whatever a dialect's keys hold", () => {
  const keys = fc.constantFrom(
    ...["ag2.span.type", "ai.operationId", "openinference.span.kind", "llm.request.type", "traceloop.span.kind"],
    ...["gen_ai.input.messages", "gen_ai.output.messages", "gen_ai.tool.definitions", "gen_ai.prompt", PROVIDER],
    ...["ai.prompt", "ai.prompt.tools", "ai.response.toolCalls", "ai.response.text", "gen_ai.response.finish_reasons"],
    ...["llm.input_messages.0.message.role", "llm.tools.0.tool.json_schema", "llm.invocation_parameters"],
    ...["gen_ai.prompt.0.role", "gen_ai.completion.0.content", "llm.finish_reason", INPUT_TOKENS],
  );
  const field = fc.constantFrom("role", "parts", "content", "type", "tool_calls", "function", "toString", "valueOf");
  const { odd } = fc.letrec((tie) => ({
    odd: fc.oneof(
      { maxDepth: 4 },
      fc.constantFrom(null, 1, "", "text", "LLM", "chat", "tool", "image", "file", "ai.streamText.doStream"),
      fc.array(tie("odd"), { maxLength: 2 }),
      fc.dictionary(field, tie("odd"), { maxKeys: 3 }),
    ),
  }));
  const attributes = fc.dictionary(
    keys,
    fc.oneof(
      odd,
      odd.map((value) => JSON.stringify(value)),
    ),
    { minKeys: 4 },
  );
  const converters = ["1.26", "0.1.0", "ag2-python"].map((to) => converterTo(to, { structured: true, exact: true }));
  const property = fc.property(attributes, (values) => {
    for (const to of converters) expect(to(chat(values)).span_id).toBe("00f067aa0ba902b7");
  });
  fc.assert(property, { seed: 3, numRuns: 1500 });
});
