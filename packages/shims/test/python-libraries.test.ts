// The keys here are as the libraries' Python instrumentations write them for OpenAI's and Anthropic's clients.
import { describe, expect, it } from "vitest";
import { WholeDouble } from "#records/core";
import { convert, span, upgraded } from "./support.js";

const OUTPUT = "gen_ai.output.messages";
const text = (content) => ({ type: "text", content });
const reasoning = (content) => ({ type: "reasoning", content });
const call = { type: "tool_call", id: "c1", name: "weather", arguments: { city: "Oslo" } };
const under = (prefix, fields) =>
  Object.fromEntries(Object.entries(fields).map(([key, value]) => [`${prefix}.${key}`, value]));

describe("openinference", () => {
  const llm = (attributes) => span({ "openinference.span.kind": "LLM", "llm.system": "openai", ...attributes });
  const toolCall = { id: "c1", "function.name": "weather", "function.arguments": '{"city": "Oslo"}' };
  const answers = (...texts) =>
    Object.assign(
      ...texts.map((content, at) => under(`llm.output_messages.${at}.message`, { role: "assistant", content })),
    );

  it("reads the request's parameters, whole doubles included", () => {
    const record = llm({ "llm.invocation_parameters": '{"n": 2, "stop": "END", "temperature": 0.0, "seed": null}' });
    expect(convert(record, "1.41").attributes).toEqual({
      ...{ "openinference.span.kind": "LLM", "llm.invocation_parameters": expect.any(String) },
      ...{ "gen_ai.operation.name": "chat", "gen_ai.provider.name": "openai", "spanwright.original_name": "work" },
      ...under("gen_ai.request", { "choice.count": 2, stop_sequences: ["END"], temperature: 0 }),
    });
    const { attributes } = convert(record, "1.41", { exact: true });
    expect(attributes["gen_ai.request.temperature"]).toStrictEqual(new WholeDouble(0));
  });

  it("tells the model that was asked for from the one that answered", () => {
    const record = llm({ "llm.model_name": "m-1", "llm.request.model_name": "m", "llm.response.model_name": "m-1" });
    expect(upgraded(record)).toMatchObject({ name: "chat m", "gen_ai.response.model": "m-1" });
  });

  it("keeps one of the two copies of an Anthropic tool call, in its place", () => {
    const message = {
      role: "assistant",
      "contents.0.message_content.type": "tool_use",
      ...under("contents.0.tool_call", toolCall),
      ...under("contents.1.message_content", { type: "text", text: "Asking." }),
      ...under("tool_calls.0.tool_call", toolCall),
    };
    const result = upgraded(llm(under("llm.output_messages.0.message", message)));
    expect(result[OUTPUT]).toEqual([{ role: "assistant", parts: [call, text("Asking.")], finish_reason: "unknown" }]);
    expect(Object.keys(result).filter((key) => key.startsWith("llm."))).toEqual([]);
  });

  it("reads a function call", () => {
    const message = { role: "assistant", function_call_name: "weather", function_call_arguments_json: "{}" };
    expect(upgraded(llm(under("llm.output_messages.0.message", message)))[OUTPUT]).toEqual([
      { role: "assistant", parts: [{ type: "tool_call", name: "weather", arguments: {} }], finish_reason: "unknown" },
    ]);
  });

  it("joins the items of one answer, but not choices", () => {
    const answered = (parameters) => upgraded(llm({ ...answers("a", "b"), ...parameters }))[OUTPUT];
    expect(answered({ "llm.invocation_parameters": "{}", "llm.finish_reason": "stop" })).toEqual([
      { role: "assistant", parts: [text("a"), text("b")], finish_reason: "stop" },
    ]);
    expect(answered({ "llm.invocation_parameters": '{"n": 2}' })).toHaveLength(2);
    expect(answered({})).toHaveLength(2);
  });

  it.each([{ "llm.prompts.0.prompt.text": "Once" }, { "llm.prompts": ["Once"] }])(
    "reads a completion: %o",
    (prompt) => {
      expect(upgraded(llm({ ...prompt, "llm.choices.0.completion.text": " upon" }))).toMatchObject({
        name: "text_completion",
        "gen_ai.input.messages": [{ role: "user", parts: [text("Once")] }],
        [OUTPUT]: [{ role: "assistant", parts: [text(" upon")] }],
      });
    },
  );

  it("reads a retriever's query and documents", () => {
    const document = under("retrieval.documents.0.document", { id: 7, score: 0.5, content: "Rain." });
    const record = span({ "openinference.span.kind": "RETRIEVER", "input.value": "Oslo?", ...document });
    expect(convert(record, "0.1.0", { structured: true }).attributes).toMatchObject(
      under("gen_ai.retrieval", { "query.text": "Oslo?", documents: [{ id: "7", score: 0.5, content: "Rain." }] }),
    );
  });
});

describe("openllmetry", () => {
  it("reads an older release's Anthropic call as a chat, with its reasoning in the answer", () => {
    const attributes = {
      "llm.request.type": "completion",
      ...under("gen_ai.completion.0", { role: "thinking", content: "Hm.", finish_reason: "tool_use" }),
      ...under("gen_ai.completion.1", { role: "assistant", content: "Asking." }),
      ...under("gen_ai.completion.1.tool_calls.0", { id: "c1", name: "weather", arguments: '{"city": "Oslo"}' }),
    };
    expect(upgraded(span(attributes, { name: "anthropic.chat" }))).toEqual({
      ...{ name: "chat", kind: "CLIENT", "gen_ai.operation.name": "chat" },
      "gen_ai.response.finish_reasons": ["tool_call"],
      [OUTPUT]: [{ role: "assistant", parts: [reasoning("Hm."), text("Asking."), call], finish_reason: "tool_call" }],
    });
  });

  it("recognises a newer release's OpenAI call", () => {
    const own = { is_streaming: true, "usage.reasoning_tokens": 2, "openai.response.system_fingerprint": "fp" };
    expect(upgraded(span(under("gen_ai", { "operation.name": "chat", ...own }), { name: "openai.chat" }))).toEqual({
      ...{ name: "chat", kind: "CLIENT", "openai.response.system_fingerprint": "fp" },
      ...under("gen_ai", { "operation.name": "chat", "request.stream": true, "usage.reasoning.output_tokens": 2 }),
    });
  });

  it("recognises a newer release's Anthropic call", () => {
    const own = { "usage.total_tokens": 5, "tool.definitions": '[{"name": "weather", "input_schema": {}}]' };
    const record = span(under("gen_ai", own), { scope: { name: "opentelemetry.instrumentation.anthropic" } });
    expect(upgraded(record)["gen_ai.tool.definitions"]).toEqual([
      { type: "function", name: "weather", parameters: {} },
    ]);
  });
});
