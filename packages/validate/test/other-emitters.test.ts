import { describe, expect, it } from "vitest";
import { validateSpans } from "../dist/index.js";
import { agent, chat, event, INPUT, stamp } from "./fixtures.js";

const found = (span, options) => validateSpans([span], options).findings.map(({ level, code }) => `${level} ${code}`);
const under = (version) => ({ scope: { name: "x", schema_url: `https://opentelemetry.io/schemas/${version}` } });

describe("a key beside its right twin", () => {
  it("is a note when it is an old name and a version is asked for", () => {
    const span = chat({ "gen_ai.system": "openai" });
    expect(found(span)).toEqual([]);
    expect(found(span, { semconv: "1.41" })).toEqual(["note renamed-attribute"]);
  });

  it("is a note when it is a near miss, unless the two disagree", () => {
    expect(found(chat({ "gen_ai.usage.input-tokens": 3, [INPUT]: 3 }))).toEqual(["note unknown-attribute"]);
    expect(found(chat({ "gen_ai.usage.input-tokens": 4, [INPUT]: 3 }))).toEqual(["warning conflicting-values"]);
  });
});

describe("an emitter's own keys", () => {
  const own = (...names) => Object.fromEntries(names.map((name) => [`gen_ai.${name}`, "x"]));

  it("are one note when a dialect declares them, also once converted", () => {
    const keys = own("task.name", "task.status");
    expect(found(chat({ ...keys, "traceloop.span.kind": "task" }))).toEqual(["note unknown-attribute"]);
    expect(found(chat({ ...keys, ...stamp("gen-ai@1.41") }))).toEqual(["note unknown-attribute"]);
    expect(found(chat(keys))).toEqual(["warning unknown-attribute", "warning unknown-attribute"]);
  });

  it("are one warning when there are many", () => {
    const { findings, warnings } = validateSpans([chat(own("zoo.a", "zoo.b", "zoo.c", "zoo.d", "zoo.e"))]);
    expect(findings).toMatchObject([{ level: "warning", message: expect.stringContaining('"gen_ai.zoo.e"') }]);
    expect(warnings).toBe(5);
  });

  it("are not deprecated for having a removed metric's name", () => {
    expect(found(chat({ "gen_ai.client.token.usage": 3 }))).toEqual(["warning unknown-attribute"]);
  });
});

it("does not ask a GenAI event for a key that its span has", () => {
  expect(found(chat({}, { events: [event("gen_ai.client.inference.operation.details", {})] }))).toEqual([]);
});

it("advises an older kind only where a stamp or a flag names that version", () => {
  expect(found(agent({}, under("1.36.0")))).toEqual([]);
  expect(found(agent(), { semconv: "1.36" })).toEqual(["warning span-kind"]);
});

it("only notes the lack of a finish reason on a span that Spanwright wrote", () => {
  const answer = { "gen_ai.output.messages": '[{"role": "assistant", "parts": []}]' };
  expect(found(agent(answer, under("1.41.0")))).toEqual(["error invalid-structure"]);
  expect(found(agent({ ...answer, ...stamp("gen-ai@1.41") }), { semconv: "1.41" })).toEqual(["note invalid-structure"]);
  expect(found(agent({ "gen_ai.output.messages": "[{}]", ...stamp("gen-ai@1.41") }))).toEqual([
    "error invalid-structure",
  ]);
});

it.each(["app", "gcp.vertex.agent"])("lets a span of %s that states no version be in the newest", (name) => {
  const attributes = {
    "gen_ai.operation.name": "invoke_workflow",
    "gen_ai.output.messages": '[{"role": "assistant", "parts": []}]',
  };
  expect(found(agent(attributes, { name: "invoke_workflow triage", scope: { name } }))).toEqual([]);
});
