import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { conventions } from "#conventions/data";
import { modelAt, STAMP } from "#model";
import { WholeDouble } from "#records/core";
import { chat, convert, converterTo, event, span, stamped } from "./support.js";

const SYSTEM = "gen_ai.system";
const PROVIDER = "gen_ai.provider.name";
const OPERATION = "gen_ai.operation.name";
const INPUT = "gen_ai.input.messages";
const OUTPUT = "gen_ai.output.messages";
const REASONS = "gen_ai.response.finish_reasons";
const text = (content) => ({ type: "text", content });

describe("reversible changes", () => {
  const mcp = (attributes, fields) =>
    span({ "mcp.method.name": "tools/call", ...attributes }, { kind: "SERVER", ...fields });
  const workflow = (key) => span({ [OPERATION]: "invoke_workflow", [key]: "w" }, { name: "invoke_workflow w" });
  const retrieval = (key, value) => span({ [OPERATION]: "retrieval", [key]: value }, { kind: "CLIENT" });
  const answer = { role: "assistant", parts: [text("hi")] };

  it.each([
    ["1.26", chat({ "gen_ai.usage.prompt_tokens": 1 }), "1.27", chat({ "gen_ai.usage.input_tokens": 1 })],
    [
      "1.29",
      chat({ [SYSTEM]: "openai", "gen_ai.openai.request.seed": 7 }),
      "1.30",
      chat({ [SYSTEM]: "openai", "gen_ai.request.seed": 7 }),
    ],
    ["1.32", chat({ [SYSTEM]: "vertex_ai" }), "1.41", chat({ [PROVIDER]: "gcp.vertex_ai" })],
    ["1.34", chat({ [SYSTEM]: "az.ai.openai" }), "1.37", chat({ [PROVIDER]: "azure.ai.openai" })],
    ["1.36", chat({ [SYSTEM]: "xai" }), "1.37", chat({ [PROVIDER]: "x_ai" })],
    ["1.36", chat({ [SYSTEM]: "mistral_ai" }), "0.1.0", chat({ [PROVIDER]: "mistral" })],
    ["1.41", chat({ "gen_ai.request.top_k": new WholeDouble(40) }), "0.1.0", chat({ "gen_ai.request.top_k": 40 })],
    ["1.41", retrieval("gen_ai.request.top_k", new WholeDouble(5)), "0.1.0", retrieval("gen_ai.retrieval.top_k", 5)],
    ["1.41", workflow("gen_ai.workflow.name"), "0.1.0", workflow("gen_ai.agent.name")],
    [
      "1.41",
      chat({ [OUTPUT]: JSON.stringify([{ ...answer, finish_reason: "stop" }]), [REASONS]: ["stop"] }),
      "0.1.0",
      chat({ [OUTPUT]: [answer], [REASONS]: ["stop"] }),
    ],
    [
      "1.41",
      chat({ "gen_ai.tool.call.arguments": '{"id": 9007199254740993, "ratio": 1.0}' }),
      "0.1.0",
      chat({ "gen_ai.tool.call.arguments": { id: 9007199254740993n, ratio: new WholeDouble(1) } }),
    ],
    [
      "1.41",
      mcp({ "rpc.response.status_code": "-32602", "error.type": "-32602" }, { status: "ERROR" }),
      "0.1.0",
      mcp({ "rpc.status_code": "-32602" }),
    ],
  ])("%#: between %s and a later version", (oldVersion, old, newVersion, current) => {
    expect(convert(old, newVersion, { from: oldVersion, structured: true, exact: true })).toEqual(current);
    expect(convert(current, oldVersion, { from: newVersion, structured: true, exact: true })).toEqual(old);
  });

  const versions = conventions.registries[0].versions.map(({ version }) => version);
  // These keys are touched by changes that the registry does not call reversible.
  const irreversible = /^gen_ai\.(prompt|completion|openai\.request\.response_format|output\.type|usage\.cache_)/;

  function anyValue({ id, type, members }) {
    const current = members?.filter(({ deprecated, value }) => !deprecated && !value.startsWith?.("az."));
    if (current?.length) return fc.constantFrom(...current.map(({ value }) => value));
    if (id === INPUT) return fc.string().map((content) => JSON.stringify([{ role: "user", parts: [text(content)] }]));
    if (type === "int") return fc.nat();
    if (type === "double")
      return fc.oneof(
        fc.nat().map((n) => new WholeDouble(n)),
        fc.nat().map((n) => n + 0.5),
      );
    if (type === "boolean") return fc.boolean();
    return type.endsWith("[]") ? fc.array(fc.string()) : fc.string().map((word) => `"${word}`);
  }

  function anySpan(version) {
    const model = modelAt(conventions, { versions: { "gen-ai": version } });
    const ofType = (type) => {
      const keys = type.attributes.map(({ key }) => key).filter((key) => !irreversible.test(key));
      const values = model.attributes.filter(({ id }) => keys.includes(id)).map((key) => [key.id, anyValue(key)]);
      const fixed = Object.entries(type.match?.attributes ?? {}).map(([key, [value]]) => [key, value]);
      return fc.record(Object.fromEntries(values), { requiredKeys: [] }).map((attributes) => {
        const all = { ...attributes, ...Object.fromEntries(fixed), "acme.own": 1 };
        // The older key for a seed belongs to OpenAI alone.
        if ("gen_ai.openai.request.seed" in all) all[SYSTEM] = "openai";
        return span(all, { kind: type.kinds[0].toUpperCase() });
      });
    };
    return fc.oneof(...model.spans.filter(({ registry }) => registry === "gen-ai").map(ofType));
  }

  it.each(versions.slice(0, -1))("up from %s and down again gives the original", (version) => {
    const later = versions.slice(versions.indexOf(version) + 1);
    const up = new Map(later.map((target) => [target, converterTo(target, { structured: true, exact: true })]));
    const down = converterTo(version, { structured: true, exact: true });
    const property = fc.property(anySpan(version), fc.constantFrom(...later), (record, target) => {
      const original = stamped(record, version);
      const back = down(stamped(up.get(target)(original), target));
      expect(stamped(back, version)).toEqual(original);
    });
    fc.assert(property, { seed: 4, numRuns: 150 });
  });
});

describe("changes that cannot be undone", () => {
  it("turns the prompt and completion events of 1.27 into messages", () => {
    const events = [
      event("gen_ai.content.prompt", { "gen_ai.prompt": '[{"role": "user", "content": "hi"}]' }),
      event("retry"),
      event("gen_ai.content.completion", { "gen_ai.completion": "Hello" }),
    ];
    const result = convert(chat({ [SYSTEM]: "openai", [REASONS]: ["stop"] }, { events }), "1.41", { from: "1.27" });
    expect(JSON.parse(result.attributes[INPUT])).toEqual([{ role: "user", parts: [text("hi")] }]);
    expect(JSON.parse(result.attributes[OUTPUT])).toEqual([
      { role: "assistant", parts: [text("Hello")], finish_reason: "stop" },
    ]);
    expect(result.events).toEqual([event("retry")]);
  });

  it("joins per-message events, with the choices in order", () => {
    const choice = (index, content) =>
      event("gen_ai.choice", { index, finish_reason: "stop", message: JSON.stringify({ content }) });
    const events = [event("gen_ai.tool.message", { id: "c1", content: "sunny" }), choice(1, "b"), choice(0, "a")];
    const { attributes } = convert(chat({ [SYSTEM]: "openai" }, { events }), "1.41");
    expect(JSON.parse(attributes[INPUT])).toEqual([
      { role: "tool", parts: [{ type: "tool_call_response", id: "c1", response: "sunny" }] },
    ]);
    expect(JSON.parse(attributes[OUTPUT]).map(({ parts }) => parts)).toEqual([[text("a")], [text("b")]]);
  });

  it("merges OpenAI's two JSON formats, and does not guess one going down", () => {
    const up = convert(chat({ [SYSTEM]: "openai", "gen_ai.openai.request.response_format": "json_schema" }), "1.36");
    expect(up).toEqual(chat({ [SYSTEM]: "openai", "gen_ai.output.type": "json" }));
    expect(convert(up, "1.30")).toEqual(up);
  });

  it("gives OpenAI's key for a seed to no other provider", () => {
    const record = chat({ [SYSTEM]: "cohere", "gen_ai.request.seed": 7 });
    expect(convert(record, "1.29")).toEqual(record);
  });

  it("reads a tool span's operation and tool from its name", () => {
    const { attributes } = convert(span({ "gen_ai.tool.call.id": "c" }, { name: "execute_tool find" }), "1.41", {
      from: "1.36",
    });
    expect(attributes).toMatchObject({ [OPERATION]: "execute_tool", "gen_ai.tool.name": "find" });
  });

  it("makes an in-process agent a client for 1.36, where it stays going up", () => {
    const down = convert(span({ [OPERATION]: "invoke_agent" }), "1.36");
    expect([down.kind, convert(down, "1.41", { from: "1.36" }).kind]).toEqual(["CLIENT", "CLIENT"]);
  });

  it.each([
    ["anthropic", 20, 120],
    ["anthropic", 120, 120],
    ["openai", 20, 20],
  ])("adds a cache of 100 to %s's input of %d only if it must have been left out", (provider, input, expected) => {
    const usage = { "gen_ai.usage.input_tokens": input, "gen_ai.usage.cache_read.input_tokens": 100 };
    expect(convert(chat({ [SYSTEM]: provider, ...usage }), "1.41").attributes["gen_ai.usage.input_tokens"]).toBe(
      expected,
    );
  });
});

describe("values that do not convert", () => {
  it.each([
    [{ "gen_ai.request.top_k": 0.5 }, "gen_ai.request.top_k has a value that does not fit int"],
    [{ [INPUT]: '[{"role": "user", "par' }, `${INPUT} is not whole JSON`],
    [{ [INPUT]: "[".repeat(100_000) + "]".repeat(100_000) }, `${INPUT} is not whole JSON`],
  ])("%#: stay, and are reported", (attributes, note) => {
    const result = convert(chat(attributes), "0.1.0", { structured: true, exact: true });
    expect(result).toEqual(chat(attributes));
    expect(result.notes).toEqual([`unconverted: ${note}`]);
  });
});

describe("a span with old and new keys", () => {
  it("keeps both when they disagree, and the target's key its value", () => {
    const record = chat({ [SYSTEM]: "cohere", [PROVIDER]: "openai" });
    for (const [to, winner] of [
      ["1.41", PROVIDER],
      ["1.36", SYSTEM],
    ]) {
      const result = convert(record, to);
      expect(result).toEqual(record);
      expect(result.notes).toEqual([expect.stringMatching(`^conflict: .* with ${winner}, which wins`)]);
    }
  });

  it("loses the old one when they agree, however each version spells the value", () => {
    expect(convert(chat({ [SYSTEM]: "xai", [PROVIDER]: "x_ai" }), "1.41")).toEqual(chat({ [PROVIDER]: "x_ai" }));
  });

  it("ends in one version, whichever it seemed to be", () => {
    const mixed = chat({ [SYSTEM]: "az.ai.openai", "gen_ai.usage.cache_write.input_tokens": 1 });
    const expected = chat({ [PROVIDER]: "azure.ai.openai", "gen_ai.usage.cache_creation.input_tokens": 1 });
    expect(convert(mixed, "1.41")).toEqual(expected);
  });
});

it("keeps the source's keys with keepOld, and none from the versions between", () => {
  const old = { [SYSTEM]: "mistral_ai", "gen_ai.usage.cache_creation_input_tokens": 1 };
  const { attributes } = convert(chat(old), "0.1.0", { from: "1.36", keepOld: true });
  expect(attributes).toEqual(
    chat({ ...old, [PROVIDER]: "mistral", "gen_ai.usage.cache_write.input_tokens": 1 }).attributes,
  );
});

it("renames keys on events and links too", () => {
  const withKey = (key) => ({
    events: [event("e", { [key]: "openai" })],
    links: [{ attributes: { [key]: "openai" } }],
  });
  expect(convert(chat({}, withKey(SYSTEM)), "1.41", { from: "1.36" })).toEqual(chat({}, withKey(PROVIDER)));
});

it("carries keys named like an object's own members", () => {
  const attributes = JSON.parse(`{"__proto__": "a", "constructor": "b", "${SYSTEM}": "constructor"}`);
  const result = convert(span(attributes), "0.1.0");
  expect(Object.entries(result.attributes)).toEqual([
    ["__proto__", "a"],
    ["constructor", "b"],
    [PROVIDER, "constructor"],
  ]);
});

it("does not touch a span from a version that it does not know", () => {
  const record = chat({ [STAMP]: "gen-ai@0.9.0", [PROVIDER]: "openai" });
  expect(convert(record, "1.36")).toEqual(record);
});

describe("going to 0.1.0", () => {
  const INPUT = "gen_ai.input.messages";
  const withResult = (field) => [{ role: "tool", parts: [{ type: "tool_call_response", id: "c1", [field]: "sunny" }] }];

  it("calls a tool's result its response", () => {
    const { attributes } = convert(chat({ [INPUT]: JSON.stringify(withResult("result")) }), "0.1.0");
    expect(JSON.parse(attributes[INPUT])).toEqual(withResult("response"));
  });

  it("structures the JSON text of a library that has 0.1.0's keys already", () => {
    const record = chat({ [INPUT]: "[]", "gen_ai.usage.cache_write.input_tokens": 0 });
    expect(convert(record, "0.1.0", { structured: true }).attributes[INPUT]).toEqual([]);
  });

  it("keeps as text the numbers that an SDK's span would round", () => {
    const attributes = { "gen_ai.tool.call.arguments": '{"id":12345678901234567890}', [INPUT]: "[]" };
    expect(convert(chat(attributes), "0.1.0", { structured: true }).attributes).toMatchObject({
      ...attributes,
      [INPUT]: [],
    });
  });
});
