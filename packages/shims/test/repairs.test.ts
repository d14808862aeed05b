import { describe, expect, it } from "vitest";
import { conventions } from "#conventions/data";
import { ContentFilter, createDetector } from "#shims/core";
import { chat, convert, event, span, stamped, upgraded } from "./support.js";

const INPUT = "gen_ai.usage.input_tokens";
const CACHE_READ = "gen_ai.usage.cache_read.input_tokens";
const CACHE_CREATION = "gen_ai.usage.cache_creation.input_tokens";
const REASONS = "gen_ai.response.finish_reasons";
const INSTRUCTIONS = "gen_ai.system_instructions";
const TOOLS = "gen_ai.tool.definitions";
const OUTPUT = "gen_ai.output.messages";

const text = (content) => ({ type: "text", content });
const weather = { type: "function", name: "weather" };

describe("any emitter's span", () => {
  it.each([
    [{ [REASONS]: '["stop", "length"]' }, { [REASONS]: ["stop", "length"] }],
    [{ [REASONS]: "['stop']" }, { [REASONS]: ["stop"] }],
    [{ [REASONS]: "stop" }, { [REASONS]: ["stop"] }],
    [
      { "gen_ai.request.stream": "True", [INPUT]: "12" },
      { "gen_ai.request.stream": true, [INPUT]: 12 },
    ],
    [{ "gen_ai.usage.cached_tokens": 3 }, { [CACHE_READ]: 3 }],
    [
      { [INPUT]: 10, "gen_ai.usage.cache_write_input_tokens": 200 },
      { [INPUT]: 210, [CACHE_CREATION]: 200 },
    ],
    [
      { [INPUT]: 50, [CACHE_READ]: 20, "gen_ai.usage.output_tokens": 5, "gen_ai.usage.total_tokens": 75 },
      { [INPUT]: 70 },
    ],
    [{ [INSTRUCTIONS]: "[Rule 1] Be brief." }, { [INSTRUCTIONS]: [text("[Rule 1] Be brief.")] }],
    [{ [INSTRUCTIONS]: '["One.", "Two."]' }, { [INSTRUCTIONS]: [text("One."), text("Two.")] }],
    [{ [TOOLS]: '["weather"]' }, { [TOOLS]: [weather] }],
    [{ [TOOLS]: '[{"name": "weather", "input_schema": {}}]' }, { [TOOLS]: [{ ...weather, parameters: {} }] }],
    [{ [TOOLS]: '[{"type": "function", "function": {"name": "weather"}}]' }, { [TOOLS]: [weather] }],
    [
      { [OUTPUT]: '[{"role": "assistant", "content": "Hi"}]' },
      { [OUTPUT]: [{ role: "assistant", parts: [text("Hi")], finish_reason: "unknown" }] },
    ],
  ])("with %j gets %j", (written, repaired) => {
    expect(upgraded(chat(written))).toMatchObject(repaired);
  });

  it.each([
    ["https://api.example/v1?key=1", "api.example", 443],
    ["http://user:secret@[::1]:8080/", "::1", 8080],
    ["localhost:11434", "localhost", 11434],
  ])("with the address %s gets its host and port, and keeps the whole", (url, host, port) => {
    expect(upgraded(chat({ "server.address": url }))).toMatchObject({
      "server.address": host,
      "server.port": port,
      "url.full": url,
    });
  });

  it("takes its error's type from its exception", () => {
    const failed = chat({}, { status: "ERROR", events: [event("exception", { "exception.type": "Timeout" })] });
    expect(upgraded(failed)["error.type"]).toBe("Timeout");
  });

  it.each([
    { [REASONS]: '["sto' },
    { [INPUT]: "many" },
    { [INSTRUCTIONS]: '[{"type": "text", "cont' },
    { [INSTRUCTIONS]: '["One.", "Tw' },
    { [TOOLS]: JSON.stringify([weather], null, 1) },
    { "server.address": "::1" },
    { "server.address": "/tmp/model.sock" },
    { "server.address": "https://a.example", "url.full": "https://b.example" },
  ])("keeps %j as it is", (attributes) => {
    expect(convert(chat(attributes), "1.41").attributes).toEqual(chat(attributes).attributes);
  });

  it("is left alone once it has a stamp", () => {
    const record = stamped(chat({ [REASONS]: "stop" }), "gen-ai@1.41");
    expect(convert(record, "1.41").attributes).toEqual(record.attributes);
  });
});

describe("a schema URL", () => {
  const sourceOf = (version, attributes) => {
    const scope = { name: "app", schema_url: `https://opentelemetry.io/schemas/${version}.0` };
    const { label, staleUrl } = createDetector(conventions)(chat(attributes, { scope }));
    return [label, staleUrl !== undefined];
  };

  it.each([
    ["1.36", { "gen_ai.provider.name": "openai" }, "gen-ai@1.41"],
    ["1.37", { "gen_ai.usage.cache_write.input_tokens": 1 }, "gen-ai@0.1.0"],
    ["1.30", { "gen_ai.system": "gcp.gemini" }, "gen-ai@1.36"],
  ])("of %s gives way to %j", (version, attributes, label) => {
    expect(sourceOf(version, attributes)).toEqual([label, true]);
  });

  it.each([{ "gen_ai.conversation.id": "c" }, { "gen_ai.system": "openai", "gen_ai.provider.name": "openai" }])(
    "stands beside %j",
    (attributes) => expect(sourceOf("1.30", attributes)).toEqual(["gen-ai@1.30", false]),
  );
});

describe("a framework's span", () => {
  const from = (scope, name, attributes, fields) =>
    upgraded(span(attributes, { name, scope: { name: scope }, ...fields }));

  it.each([
    { input: 60, input_cache_read: 40, output: 5, output_reasoning: 3, total: 108 },
    {
      prompt_tokens: 100,
      completion_tokens: 8,
      total_tokens: 108,
      prompt_tokens_details: { cached_tokens: 40 },
      completion_tokens_details: { reasoning_tokens: 3 },
    },
  ])("in Langfuse is a model call, with the usage %j", (usage) => {
    const observation = {
      "langfuse.observation.type": "generation",
      "langfuse.observation.model.name": "m",
      "langfuse.observation.usage_details": JSON.stringify(usage),
      "langfuse.observation.input": '[{"role": "user", "content": "Hi"}]',
      "langfuse.observation.output": '{"role": "assistant", "content": "Hello"}',
    };
    expect(from("langfuse-sdk", "answer", observation)).toMatchObject({
      name: "chat m",
      [INPUT]: 100,
      [CACHE_READ]: 40,
      "gen_ai.usage.output_tokens": 8,
      "gen_ai.input.messages": [{ role: "user", parts: [text("Hi")] }],
      [OUTPUT]: [{ role: "assistant", parts: [text("Hello")] }],
    });
  });

  it.each([
    ["chain", "clerk", { "gen_ai.operation.name": "invoke_agent", "gen_ai.agent.name": "clerk" }],
    ["chain", "tools", { name: "tools" }],
    ["generation", "ChatBedrock", { "gen_ai.provider.name": "aws.bedrock" }],
  ])("in Langfuse, as LangChain's %s %s, is read by its metadata", (type, name, expected) => {
    const observation = {
      "langfuse.observation.type": type,
      "langfuse.observation.metadata.lc_agent_name": '"clerk"',
      "langfuse.observation.metadata.ls_provider": "amazon_bedrock",
    };
    expect(from("langfuse-sdk", name, observation)).toMatchObject(expected);
  });

  it.each(["Senior Clerk.file._execute_core", "Senior Clerk\n.kickoff"])(
    "in CrewAI, as %j, names its agent",
    (name) => {
      const agent = { "openinference.span.kind": "AGENT", "graph.node.id": "Senior Clerk\n" };
      expect(from("openinference", name, agent)).toMatchObject({ "gen_ai.agent.name": "Senior Clerk" });
    },
  );

  it("in ADK is no tool, where it only merges the results of several", () => {
    const merge = { "gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": "(merged tools)" };
    const converted = from("gcp.vertex.agent", "execute_tool (merged)", merge);
    expect(converted["gen_ai.operation.name"]).toBe("merge_tool_results");
    expect(converted["gen_ai.tool.name"]).toBeUndefined();
  });

  it("in LiteLLM is a chat, whichever function made the call", () => {
    const call = { "gen_ai.operation.name": "acompletion", "gen_ai.request.model": "m", "gen_ai.system": "bedrock" };
    expect(from("litellm", "litellm_request", call)).toMatchObject({
      name: "chat m",
      "gen_ai.provider.name": "aws.bedrock",
    });
  });

  it("in Strands has the messages of all its events", () => {
    const said = (content) => ({ role: "user", parts: [text(content)] });
    const events = ["One", "Two"].map((content) =>
      event("gen_ai.client.inference.operation.details", { "gen_ai.input.messages": JSON.stringify([said(content)]) }),
    );
    const converted = from("strands.telemetry.tracer", "chat", { "gen_ai.operation.name": "chat" }, { events });
    expect(converted["gen_ai.input.messages"]).toEqual([said("One"), said("Two")]);
  });

  it("in an older Pydantic AI gets its operation", () => {
    expect(from("pydantic-ai", "agent run", { agent_name: "triage" }).name).toBe("invoke_agent triage");
    expect(from("pydantic-ai", "running tool", { "gen_ai.tool.name": "find" }).name).toBe("execute_tool find");
  });

  it("in OpenInference is a LangChain agent only if it is named after the agent", () => {
    const chain = { "openinference.span.kind": "CHAIN", metadata: '{"lc_agent_name": "triage"}' };
    expect(["triage", "tools"].map((name) => from("x", name, chain).name)).toEqual(["invoke_agent triage", "tools"]);
  });
});

describe("stripping", () => {
  const kept = (attributes, name = "other") =>
    new ContentFilter(conventions).strip(span(attributes, { scope: { name } })).attributes;

  it("keeps Logfire's message only where Pydantic AI wrote it", () => {
    const message = { "logfire.msg": "Front desk run" };
    expect([kept(message, "pydantic-ai"), kept(message)]).toEqual([message, {}]);
  });

  it.each([
    ['{"lc_agent_name": "clerk", "langgraph_path": ["a:b"], "lc_versions": {"langchain-core": "1.9"}}', true],
    ['{"lc_agent_name": "clerk", "user": "Ada"}', false],
    ["{Ada}", false],
  ])("keeps the metadata %s only if it is all LangChain's", (metadata, stays) => {
    expect(kept({ metadata })).toEqual(stays ? { metadata } : {});
  });
});
