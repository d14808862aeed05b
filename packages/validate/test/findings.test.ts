import { expect, it } from "vitest";
import { validateSpans } from "../dist/index.js";
import { agent, asMirror, at, CONVERSATION, chat, check, codesOf, http, INPUT, id, task, tool } from "./fixtures.js";

const SIZE = 50_000;
const many = (make, count = SIZE) => Array.from({ length: count }, (_, index) => make(index + 2));

it("follows a very deep trace in either order, and a cycle as long", () => {
  const call = tool();
  const chain = many((n) => ({ ...call, span_id: id(n), parent_span_id: id(n - 1) }));
  expect(validateSpans([agent(), ...chain]).findings).toEqual([]);
  expect(validateSpans([...chain.toReversed(), agent()]).findings).toEqual([]);
  const { findings } = validateSpans([tool({}, { parent: SIZE + 1 }), ...chain]);
  expect(findings).toMatchObject([{ code: "parent-cycle", count: SIZE + 1 }]);
});

it("adds up a very wide trace across chunks and threads, and groups the copies of a fault", async () => {
  const calls = many((n) =>
    chat({ [INPUT]: 1, "gen_ai.response.id": `r${n}`, "server.port": "443" }, { n, parent: 1 }),
  );
  const { findings } = await check([...calls, agent({ [INPUT]: SIZE - 1 })]);
  expect(findings).toMatchObject([
    { code: "rollup-below-children", count: 1, examples: [{ line: SIZE + 1, spanId: id(1) }] },
    { code: "wrong-type", count: SIZE, examples: [1, 2, 3, 4, 5].map((line) => ({ line })) },
  ]);
});

it("names both records of a repeated id, and the later of two roots", async () => {
  const lines = async (spans) => (await check(spans)).findings[0].examples.map(({ line }) => line);
  expect(await lines([chat(), tool()])).toEqual([1, 2]);
  expect(await lines([chat({}, { n: 2, start: at(10) }), agent()])).toEqual([1]);
});

it("holds an agent's steps to the conversation of the first to start, in any order", () => {
  const steps = ["a", "b", "b"].map((name, index) =>
    chat({ [CONVERSATION]: name }, { n: index + 2, parent: 1, start: at(index) }),
  );
  for (const spans of [steps, steps.toReversed()]) {
    expect(validateSpans([agent(), ...spans]).findings).toMatchObject([{ code: "conversation-changed", count: 2 }]);
  }
});

it("knows that Python AG2 dates a task back", () => {
  const { findings } = validateSpans([tool({}, { start: at(500) }), task({}, { n: 2, parent: 1 })]);
  expect(findings).toMatchObject([{ code: "starts-before-parent", level: "note" }]);
});

it("names the replacements of a library's own keys when a version is asked for", () => {
  const call = http({
    "ai.operationId": "ai.generateText.doGenerate",
    "ai.model.id": "m",
    "gen_ai.system": "openai.chat",
  });
  const renames = (options) =>
    validateSpans([call], options)
      .findings.filter(({ code }) => code === "renamed-attribute")
      .map(({ level, message }) => `${level} ${message}`);
  const system = 'gen_ai.client.inference: "gen_ai.system" is called "gen_ai.provider.name" in gen-ai@1.41.';
  expect(renames()).toEqual([`note ${system}`]);
  expect(renames({ semconv: "1.41" })).toEqual([
    'error gen_ai.client.inference: "ai.model.id" is called "gen_ai.request.model" in gen-ai@1.41.',
    `error ${system}`,
  ]);
});

it("takes OpenLLMetry's indexed messages for its known deviation", () => {
  const call = http({
    "llm.request.type": "chat",
    "gen_ai.system": "OpenAI",
    "gen_ai.prompt.0.role": "user",
    "gen_ai.completion.0.content": "Hi",
  });
  expect(validateSpans([call])).toMatchObject({ errors: 0, warnings: 0 });
});

it("refuses a long, blank trace state at once", () => {
  expect(codesOf(validateSpans([chat({}, { trace_state: `${" ".repeat(2e6)}!` })]))).toEqual(["invalid-trace-state"]);
});

it("groups lines that break at different columns", async () => {
  const { findings } = await check(`${asMirror([chat()])}{"a": 1,, }\n{"abc": 1,, }\n`);
  expect(findings).toMatchObject([
    {
      code: "broken-line",
      examples: [
        { line: 2, column: 9 },
        { line: 3, column: 11 },
      ],
    },
  ]);
});

it("bounds the report when every span has a fault of its own", () => {
  const report = validateSpans([
    agent(),
    ...many((n) => chat({ [`gen_ai.custom_field_${n}`]: 1 }, { n, parent: 1 }), 1500),
  ]);
  expect(codesOf(report)).toEqual(["unknown-attribute"]);
  expect(report.findings).toMatchObject([{ count: 1500, message: expect.stringMatching(/ and 980 more\.$/) }]);
});
