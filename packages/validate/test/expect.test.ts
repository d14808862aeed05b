import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { BasicTracerProvider, InMemorySpanExporter, SimpleSpanProcessor } from "@opentelemetry/sdk-trace-base";
import { describe, expect, test } from "vitest";
import { assertConforms, toConform, validateFiles, validateSpans } from "#validate";
import { spanwright } from "../../../test/support/cli.js";
import { recording, scratch } from "../../../test/support/paths.js";
import { call, mirrorFile, node, recordsOf, tool, turn, usage } from "../../../test/support/span-files.js";

const CODES = ["missing-span", "too-many", "wrong-order", "over-budget", "unchecked-expectation"];
const traceId = (number) => String(number).padStart(32, "0");
const named = (name) => ({ span: "execute_tool", attributes: { "gen_ai.tool.name": name } });
const inConversation = (id) => ({ "gen_ai.conversation.id": id });

const unmetIn = ({ findings }) => findings.filter(({ code }) => CODES.includes(code));
const unmet = (item, roots, options = {}) => unmetIn(validateSpans(recordsOf(roots), { expect: [item], ...options }));
const codes = (...args) => unmet(...args).map(({ code, level }) => (level === "error" ? code : `${level} ${code}`));

describe("counts", () => {
  test("a failure names the trace and shows the steps", () => {
    const looping = turn("b", [call(1, 1), tool("pay", [], {}, { status: "ERROR" }), call(1, 1), call(1, 1)]);
    expect(unmet({ span: "chat", per: "turn", at_most: 2 }, [turn("a", [call(1, 1)]), looping])).toMatchObject([
      {
        message: `Expected at most 2 chat spans per turn, but found 3, in the turn of "b", in trace ${traceId(2)}. Steps: model call small → tool pay (failed) → model call small ×2.`,
      },
    ]);
  });

  test("for the run, the steps are one trace's, with a parent first and loops folded", () => {
    const atOnce = { start: "2027-01-02T11:00:00.000Z" };
    const loop = Array(7)
      .fill([call(1, 1), tool("rm")])
      .flat();
    const records = recordsOf([
      turn("a", [call(1, 1)]),
      turn("b", [call(1, 1, [], {}, atOnce), ...loop.slice(1)], {}, atOnce),
    ]);
    const [{ message }] = unmetIn(validateSpans(records.reverse(), { expect: [{ ...named("rm"), at_most: 0 }] }));
    expect(message).toContain(`trace ${traceId(2)}. Steps: turn b → (model call small → tool rm) ×7.`);
  });

  const lead = turn("lead", [call(1, 1), tool("ask", [turn("worker", [call(1, 1)])])], inConversation("c"));
  test.each([
    ["turn", 1],
    ["trace", 2],
    ["conversation", 4],
    ["run", 5],
  ])("per %s", (per, most) => {
    const roots = [lead, lead, turn("other", [call(1, 1)], inConversation("d"))];
    expect(codes({ span: "chat", per, at_most: most }, roots)).toEqual([]);
    expect(codes({ span: "chat", per, at_most: most - 1 }, roots)).toContain("too-many");
  });

  test("at_least holds for each scope", () => {
    expect(codes({ span: "chat", per: "turn" }, [turn("a", [call(1, 1)]), turn("b", [])])).toEqual(["missing-span"]);
  });

  test("a call that is recorded twice counts once, and a tool over MCP counts", () => {
    expect(codes({ span: "model_call", at_most: 1 }, [call(1, 1, [call(1, 1)])])).toEqual([]);
    const overMcp = node("tools/call rm", { "mcp.method.name": "tools/call", "gen_ai.tool.name": "rm" }, [], {
      kind: "CLIENT",
    });
    expect(codes({ ...named("rm"), at_most: 0 }, [overMcp])).toEqual(["too-many"]);
    expect(codes({ ...named("rm"), at_most: 1 }, [tool("rm", [overMcp])])).toEqual([]);
  });

  test("chat takes in the same call under Google's name, but not the other way round", () => {
    const generated = call(1, 1, [], { "gen_ai.operation.name": "generate_content" });
    expect(codes({ span: "chat", at_most: 1 }, [call(1, 1), generated])).toEqual(["too-many"]);
    expect(codes({ span: "generate_content", at_most: 1 }, [call(1, 1), generated])).toEqual([]);
  });

  test("many failures give a short report", () => {
    const found = unmet({ span: "chat", per: "trace", at_most: 0 }, Array(40).fill(call(1, 1)));
    expect(found).toHaveLength(6);
    expect(found.at(-1).message).toContain("35 more failures");
  });
});

describe("order", () => {
  const item = { order: [named("find"), named("refund")], per: "trace" };
  test.each([
    ["in order", [tool("find"), tool("refund"), tool("find")], []],
    ["without the later step", [tool("other")], []],
    ["reversed", [tool("refund"), tool("find"), tool("refund")], ["wrong-order"]],
    ["without the earlier step", [tool("refund")], ["wrong-order"]],
    ["overlapping", [tool("find", [], {}, { ms: 2 }), tool("refund")], ["wrong-order"]],
  ])("%s", (_, steps, expected) => {
    expect(codes(item, [turn("a", steps)])).toEqual(expected);
  });

  test("a conversation reaches across traces", () => {
    const roots = ["find", "refund"].map((name) => turn("a", [tool(name)], inConversation("c")));
    expect(codes(item, roots)).toEqual(["wrong-order"]);
    expect(codes({ ...item, per: "conversation" }, roots)).toEqual([]);
  });

  test("does not pass where its scope never occurs, or a step is outside it", () => {
    expect(codes({ ...item, per: "conversation" }, [tool("find")])).toEqual(["unchecked-expectation"]);
    expect(codes({ ...item, per: "turn" }, [turn("a", []), tool("refund")])).toEqual(["unchecked-expectation"]);
  });

  test("tells apart the SDK's spans within one millisecond", () => {
    const run = (...names) => {
      const exporter = new InMemorySpanExporter();
      const tracer = new BasicTracerProvider({ spanProcessors: [new SimpleSpanProcessor(exporter)] }).getTracer("app");
      for (const { name, attributes } of names.map((name) => tool(name))) tracer.startSpan(name, { attributes }).end();
      return exporter.getFinishedSpans();
    };
    const options = { expect: [{ ...item, per: "run" }] };
    for (let attempt = 0; attempt < 10; attempt++) {
      expect(toConform(run("find", "refund"), options).pass).toBe(true);
      expect(() => assertConforms(run("refund", "find"), options)).toThrow("but none came before");
    }
  });
});

describe("budget", () => {
  const prices = { small: { input: 1000, output: 2000 } };
  const lead = turn("lead", [call(100, 10), tool("ask", [turn("worker", [call(50, 5)])])], usage(150, 15), {
    ms: 2000,
  });
  test.each([
    ["input_tokens", 150, 149],
    ["output_tokens", 15, 14],
    ["cost", 0.18, 0.179],
    ["duration", "2s", "1999ms"],
  ])("a turn's %s includes its sub-agents', once", (measure, enough, less) => {
    expect(codes({ budget: { [measure]: enough }, per: "turn" }, [lead], { prices })).toEqual([]);
    expect(codes({ budget: { [measure]: less }, per: "turn" }, [lead], { prices })).toEqual(["over-budget"]);
  });

  test("unknown usage is one failure, however many limits it leaves unchecked", () => {
    expect(unmet({ budget: { input_tokens: 1, output_tokens: 2 } }, [call()])).toMatchObject([
      { message: expect.stringContaining("at most 1 input token and at most 2 output tokens, but the usage") },
    ]);
  });

  test.each([
    ["a call without usage", [call(1, 1), call()], "unchecked-expectation"],
    ["no usage at all", [tool("t")], "unchecked-expectation"],
    ["an unpriced model", [call(1, 1, [], { "gen_ai.request.model": "secret" })], "unchecked-expectation"],
    ["a failed call", [call(1, 1), call(undefined, 0, [], {}, { status: "ERROR" })], "warning unchecked-expectation"],
  ])("does not pass silently with %s", (_, roots, code) => {
    expect(codes({ budget: { cost: 5 } }, roots, { prices })).toEqual([code]);
  });
});

test.each([
  [{ span: "chat", at_mots: 1 }, 'Did you mean "at_most"'],
  [{ span: "chat", at_most: null }, "whole number"],
  [{ span: "chat", at_least: 2, at_most: 1 }, "above"],
  [{ span: "chat", per: "day" }, "run, trace, turn or conversation"],
  [{ span: "tool", attributes: { "gen_ai.tool.nmae": "rm" }, at_most: 0 }, 'Did you mean "gen_ai.tool.name"'],
  [{ order: ["chat"] }, "two or more"],
  [{ budget: {} }, "needs a limit"],
  [{ budget: { input_token: 1 } }, 'Did you mean "input_tokens"'],
  [{ budget: { duration: "soon" } }, "such as 30s"],
])("refuses %j", (item, message) => {
  expect(() => unmet(item, [call(1, 1)])).toThrow(message);
});

test("holds Python AG2 to a budget, with each token counted as `stats` counts it", async () => {
  const file = recording("ag2", "subagents.otlp.jsonl");
  const { tokens } = JSON.parse((await spanwright(["stats", file, "--format", "json"])).stdout);
  const unmetAt = async (limit) =>
    unmetIn(await validateFiles([file], { expect: [{ budget: { input_tokens: limit } }] }));
  expect(await unmetAt(tokens.input)).toEqual([]);
  expect(await unmetAt(tokens.input - 1)).toMatchObject([{ code: "over-budget" }]);
});

test("the command reads a budget from the config, and no baseline accepts its failure", async () => {
  const cwd = scratch();
  writeFileSync(join(cwd, "spanwright.config.yaml"), "expect:\n  - { budget: { cost: 0.05 }, per: turn }\n");
  writeFileSync(join(cwd, "prices.yaml"), "small: { input: 1000, output: 0 }\n");
  const flags = ["--prices", "prices.yaml", "--baseline", "baseline.json", "--update-baseline"];
  const { status, stdout } = await spanwright(["validate", mirrorFile(turn("a", [call(100, 1)])), ...flags], { cwd });
  expect([status, stdout]).toEqual([1, expect.stringContaining("Expected at most $0.05 per turn, but found $0.1")]);
});
