import { describe, expect, it } from "vitest";
import { conventions } from "#conventions/data";
import { ORIGINAL_NAME } from "#model";
import { ContentFilter } from "#shims/core";
import { SpanDraft } from "../src/span-draft.js";
import { chat, convert, event, span, upgraded } from "./support.js";

const INPUT = "gen_ai.input.messages";
const OUTPUT = "gen_ai.output.messages";
const REASONS = "gen_ai.response.finish_reasons";
const text = (content) => ({ type: "text", content });

describe("a step that is careless", () => {
  function run(record, step) {
    const notes = [];
    const draft = new SpanDraft(record, (outcome, description) => notes.push(`${outcome}: ${description}`));
    step(draft);
    draft.settle();
    return { ...draft.finish(false), notes };
  }
  const stays = (key) => `unconverted: ${key} does not fit the target whole, and stays as it was`;

  it.each([
    ["a text", '{"said": "hi", "to": "Ada"}', { said: "hi" }],
    ["a text that another contains", ["high", "highway"], ["highway"]],
    ["a number", { said: "hi", score: 0.5 }, { said: "hi" }],
    ["a flag, though another is as true", { failed: true, ok: true }, { ok: true }],
    ["a repeated key's first value", '{"to": "Ada", "to": "Bo"}', { to: "Bo" }],
    ["bytes", { data: new Uint8Array([1]) }, { data: new Uint8Array([2]) }],
    ["part of a data URL", "data:image/png;name=a.png;base64,AAAA", ["image/png", "AAAA"]],
  ])("cannot lose %s", (_, old, reshaped) => {
    const moved = run(span({ old }), (draft) => {
      draft.take("old");
      draft.set("new", reshaped);
    });
    expect(moved).toMatchObject({ attributes: { old, new: reshaped }, notes: [stays("old")] });
    const overwritten = run(span({ old }), (draft) => draft.set("old", reshaped));
    expect([overwritten.attributes, overwritten.notes]).toEqual([{ old }, [stays("old")]]);
  });

  it("keeps a value that had gone into one that is put back", () => {
    const attributes = { first: "a", second: "b" };
    const result = run(span(attributes), (draft) => draft.set("second", [draft.take("first")]));
    expect(result.attributes).toEqual(attributes);
  });

  it("cannot drop an event that still says something", () => {
    const events = [event("whole", { said: "a" }), event("partly", { said: "b", to: "Ada" })];
    const result = run(span({}, { events }), (draft) => {
      draft.set("said", ["a", "b"]);
      for (const holder of draft.eventAttributes) {
        for (const key of ["said", "to"]) holder.take(key);
        draft.dropIfEmptied(holder);
      }
    });
    expect(result.events).toEqual([event("partly", { to: "Ada" })]);
  });
});

describe("what a message has no field for", () => {
  const thought = { type: "thinking", thinking: "Hm.", signature: "sig" };
  const source = { role: "assistant", content: [{ type: "text", text: "Yes" }, thought], mood: "calm" };
  const extra = { content: [null, { signature: "sig" }], mood: "calm" };
  const record = chat({ "ag2.span.type": "llm", [INPUT]: JSON.stringify([source]) });

  it("goes under extra, where it stood", () => {
    const parts = [text("Yes"), { type: "reasoning", content: "Hm." }];
    expect(upgraded(record)[INPUT]).toEqual([{ role: "assistant", parts, extra }]);
    expect(convert(record, "1.41").notes).toContain("changed: what a message has no field for → its field extra");
  });

  it("stays there on the way down", () => {
    const down = convert(convert(record, "1.41"), "ag2-python", { from: "1.41" });
    expect(JSON.parse(down.attributes[INPUT])).toEqual([
      { role: "assistant", content: "Yes", reasoning_content: "Hm.", extra },
    ]);
  });
});

it("writes a message's finish reason and a long number for AG2", () => {
  const call = { type: "tool_call", name: "refund", arguments: { order: 2n ** 60n } };
  const record = chat({ [OUTPUT]: [{ role: "assistant", parts: [call], finish_reason: "tool_call" }] });
  const { attributes } = convert(record, "ag2-python", { from: "1.41" });
  expect(attributes[REASONS]).toEqual(["tool_calls"]);
  expect(JSON.parse(attributes[OUTPUT])[0].tool_calls[0].function.arguments).toBe('{"order": 1152921504606846976}');
});

it("leaves JSON with a repeated key as text", () => {
  const record = chat({ "gen_ai.tool.call.arguments": '{"to": "A\\\\", "to": "\\"B"}' });
  expect(convert(record, "0.1.0", { structured: true })).toEqual(record);
});

it("keeps a prompt's key when it holds more than messages", () => {
  const prompt = JSON.stringify({ prompt: "Oslo?", schema: "forecast" });
  const { attributes, notes } = convert(span({ "ai.operationId": "ai.generateText", "ai.prompt": prompt }), "1.41");
  expect(attributes).toMatchObject({ "ai.prompt": prompt, [INPUT]: expect.stringContaining("Oslo?") });
  expect(notes).toContain("unconverted: ai.prompt does not fit the target whole, and stays as it was");
});

it("names the words that it translates", () => {
  const record = span({ "llm.request.type": "completion", "gen_ai.system": "openai.responses", [REASONS]: ["SAFETY"] });
  expect(convert(record, "1.41").notes).toEqual(
    expect.arrayContaining([
      "changed: llm.request.type: completion → text_completion",
      "changed: gen_ai.provider.name: openai.responses → openai",
      "changed: gen_ai.response.finish_reasons: SAFETY → content_filter",
    ]),
  );
});

describe("events with Bedrock's blocks, as Strands writes them", () => {
  const call = { type: "tool_call", id: "c1", name: "weather", arguments: { city: "Oslo" } };
  const result = { type: "tool_call_response", id: "c1", response: [{ text: "sunny" }] };
  const calling = '[{"toolUse": {"toolUseId": "c1", "name": "weather", "input": {"city": "Oslo"}}}]';
  const results = '[{"toolResult": {"toolUseId": "c1", "status": "error", "content": [{"text": "sunny"}]}}]';
  const strands = (attributes, ...events) => upgraded(chat({ "gen_ai.system": "strands", ...attributes }, { events }));

  it("give a model call's or a cycle's messages", () => {
    const converted = strands(
      {},
      event("gen_ai.user.message", { content: '[{"text": "Oslo?"}]', "gen_ai.system": "strands" }),
      event("gen_ai.choice", { message: calling, finish_reason: "tool_use", "tool.result": results }),
    );
    expect(converted[INPUT]).toEqual([{ role: "user", parts: [text("Oslo?")] }]);
    expect(converted[OUTPUT]).toEqual([
      { role: "assistant", parts: [call], finish_reason: "tool_call" },
      {
        role: "tool",
        parts: [result],
        finish_reason: "unknown",
        extra: { content: [{ toolResult: { status: "error" } }] },
      },
    ]);
  });

  it("give a tool's call and result", () => {
    const converted = strands(
      { "gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": "weather" },
      event("gen_ai.tool.message", { role: "tool", id: "c1", content: '{"city": "Oslo"}' }),
      event("gen_ai.choice", { id: "c1", message: '[{"text": "sunny"}]' }),
    );
    expect([converted[INPUT], converted[OUTPUT]]).toEqual([
      [{ role: "tool", parts: [call] }],
      [{ role: "tool", parts: [result], finish_reason: "unknown" }],
    ]);
  });

  it.each(['{"city": "Oslo"}', '[{"text": "Oslo", "score": 1}]', "[1]"])("leave the answer %s as text", (message) => {
    expect(strands({}, event("gen_ai.choice", { message }))[OUTPUT]).toEqual([
      { role: "assistant", parts: [text(message)], finish_reason: "unknown" },
    ]);
  });
});

it.each([
  [REASONS, '["end_turn"]', REASONS, ["stop"]],
  [REASONS, "['stop', 'length']", REASONS, ["stop", "length"]],
  [REASONS, '["sto', REASONS, '["sto'],
  ["llm.is_streaming", "False", "gen_ai.request.stream", false],
  ["gen_ai.usage.prompt_tokens", "12", "gen_ai.usage.input_tokens", 12],
])("reads %s, written as the text %s", (key, written, target, value) => {
  const converted = upgraded(span({ "llm.request.type": "chat", [key]: written }));
  expect(converted[target]).toEqual(value);
  if (key !== target) expect(converted).not.toHaveProperty([key]);
});

it.each([
  ["triage.run", { "openinference.span.kind": "AGENT" }, "invoke_agent triage", "triage.run"],
  [
    "triage.sort._run",
    { "openinference.span.kind": "AGENT", "graph.node.id": "triage" },
    "invoke_agent triage",
    "triage.sort._run",
  ],
  ["Night shift", { "openinference.span.kind": "AGENT" }, "invoke_agent", "Night shift"],
  ["weather", { "openinference.span.kind": "TOOL", "tool.name": "weather" }, "execute_tool weather", undefined],
  ["second", { "openinference.span.kind": "LLM", [ORIGINAL_NAME]: "first" }, "second", "first"],
])("loses nothing of the name %s", (name, attributes, newName, kept) => {
  const converted = convert(span(attributes, { name }), "1.41");
  expect([converted.name, converted.attributes[ORIGINAL_NAME]]).toEqual([newName, kept]);
});

it("strips an old name, which may quote a prompt that is now inside a message", () => {
  const record = span(
    { "llm.request.type": "chat", "gen_ai.prompt.0.content": "my secret" },
    { name: "ask my secret" },
  );
  const converted = convert(record, "1.41");
  expect(converted.attributes[ORIGINAL_NAME]).toBe("ask my secret");
  expect(JSON.stringify(new ContentFilter(conventions).strip(converted))).not.toContain("secret");
});
