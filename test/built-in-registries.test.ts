import { readdirSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { createSpanMatcher, modelAt, parseSelection, SIGNAL_SECTIONS, templateKeys } from "#model";
import { readRecords } from "#records";
import { loadRegistry } from "#registry";
import { recording } from "./support/paths.js";

const conventions = await loadRegistry("ag2");
const at = (version) => modelAt(conventions, parseSelection(conventions, version));

function typeOf(version, kind, operation, more = {}) {
  const attributes = { "gen_ai.operation.name": operation, ...more };
  return createSpanMatcher(at(version))({ name: "anything", kind, attributes })?.id;
}

describe("a span's type", () => {
  const call = { "mcp.method.name": "tools/call" };
  test.each([
    ["0.1.0", "CLIENT", "execute_tool", call, "mcp.client"],
    ["0.1.0", "SERVER", "execute_tool", call, "mcp.server"],
    ["0.1.0", "INTERNAL", "execute_tool", call, "gen_ai.execute_tool"],
    ["0.1.0", "INTERNAL", "execute_tool", { "gen_ai.transfer.mode": "pass_control" }, "gen_ai.execute_tool.transfer"],
    [
      "0.1.0",
      "INTERNAL",
      "execute_tool",
      { "gen_ai.transfer.mode": "pass_control", "ag2.span.type": "tool" },
      "ag2.tool",
    ],
    ["0.1.0", "INTERNAL", "invoke_agent", {}, "gen_ai.invoke_agent.internal"],
    ["0.1.0", "CLIENT", "invoke_agent", {}, "gen_ai.client.invoke_agent"],
    ["0.1.0", "INTERNAL", "retrieval", {}, "gen_ai.retrieval"],
    ["1.41", "CLIENT", "retrieval", {}, "gen_ai.retrieval.client"],
    ["1.41", "INTERNAL", "invoke_workflow", {}, "gen_ai.invoke_workflow.internal"],
    ["1.40", "INTERNAL", "invoke_workflow", {}, undefined],
    ["1.36", "CLIENT", "invoke_agent", {}, "gen_ai.client.invoke_agent"],
    ["1.36", "CLIENT", "invoke_agent", { "ag2.span.type": "agent" }, "ag2.agent"],
    ["1.26", "CLIENT", undefined, { "gen_ai.system": "openai" }, "gen_ai.client.inference"],
  ])("in %s, for %s %s with %j, is %s", (version, kind, operation, more, expected) => {
    expect(typeOf(version, kind, operation, more)).toBe(expected);
  });
});

test.each(conventions.registries[0].versions.map(({ version }) => version))(
  "%s uses only keys that it defines",
  (version) => {
    const model = at(version);
    const defined = model.attributes.map(({ id }) => id);
    const own = (signals) => signals.filter(({ registry }) => registry === "gen-ai");
    const used = [
      ...SIGNAL_SECTIONS.flatMap((section) => model[section]).flatMap(({ attributes }) =>
        attributes.map(({ key }) => key),
      ),
      ...own(model.spans).flatMap(({ names }) => names.flatMap(templateKeys)),
    ];
    expect(used.filter((key) => !defined.includes(key))).toEqual([]);
    expect(new Set(defined).size).toBe(defined.length);
  },
);

test("every span, event, link and key that Python AG2 writes is declared", async () => {
  const model = at("ag2-python");
  const match = createSpanMatcher(model);
  const files = readdirSync(recording("ag2")).filter((name) => name.endsWith(".otlp.jsonl"));
  const undeclared = new Set();
  const types = new Set();
  const check = (signal, attributes) => {
    const keys = Object.keys(attributes).filter((key) => !signal.attributes.some((use) => use.key === key));
    for (const key of keys) undeclared.add(key);
  };
  for await (const { record } of readRecords(files.map((name) => recording("ag2", name)))) {
    if (!record.attributes["ag2.span.type"]) continue;
    const type = match(record);
    expect(type.match.attributes["ag2.span.type"]).toEqual([record.attributes["ag2.span.type"]]);
    types.add(record.attributes["ag2.span.type"]);
    check(type, record.attributes);
    for (const { attributes } of record.links)
      expect(type.links.map((link) => link.attributes)).toContainEqual(attributes);
    for (const { name, attributes } of record.events) {
      const id = name.replace(/^expectation\..+/, "expectation");
      expect(type.events).toContain(id);
      check(
        model.events.find((event) => event.id === id),
        attributes,
      );
    }
  }
  expect(types.size).toBe(10);
  // One scenario sets attributes of its own.
  expect([...undeclared].sort()).toEqual(["canary", "deployment", "epsilon", "région", "shard", "tags", "weight"]);
});
