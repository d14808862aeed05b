import MarkdownIt from "markdown-it";
import { expect, test } from "vitest";
import { compareRuns, comparisonAsJson, comparisonAsMarkdown, comparisonAsText } from "#inspect";
import { call, mirrorFile, node, tool, turn } from "../../../test/support/span-files.js";

const prices = { small: { input: 1, output: 2 } };
const failed = { status: "ERROR" };
const usual = () => turn("alice", [call(100, 20), tool("search")], {}, { ms: 40 });
const exceeded = async (before, after, ...max) =>
  (await compareRuns(mirrorFile(before), mirrorFile(after), { max, prices })).exceeded;

test("runs of different lengths are compared turn for turn", async () => {
  const { before, after, passed } = await compareRuns(mirrorFile(usual()), mirrorFile(usual(), usual(), usual()), {
    prices,
    max: ["output_tokens=+0%", "cost=0"],
  });
  expect([before.turns, after.turns, passed]).toEqual([1, 3, true]);
  expect(after.total).toEqual(before.total);
  expect(after.total).toMatchObject({ model_calls: 1, tool_calls: 1, input_tokens: 100, cost: 0.00014, latency: 40 });
});

test("a new sub-agent is growth of the turn that calls it, and shows as having appeared", async () => {
  const delegating = turn("alice", [call(100, 20), tool("ask", [turn("bob", [call(50, 60, [], {}, failed)])])]);
  const comparison = await compareRuns(mirrorFile(usual()), mirrorFile(delegating), {
    max: ["output_tokens=+20%", "failures=+0"],
  });
  expect(comparison.exceeded).toMatchObject([
    { measure: "output_tokens", before: 20, after: 80 },
    { measure: "failures", before: 0, after: 1 },
  ]);
  expect(comparison.groups.map(({ key, change }) => [key, change])).toEqual([
    [{ agent: "alice" }, undefined],
    [{ agent: "bob" }, "appeared"],
    [{ tool: "ask" }, "appeared"],
    [{ tool: "search" }, "vanished"],
    [{ model: "small" }, undefined],
  ]);
  expect(comparisonAsText(comparison)).toContain("output_tokens went from 20 to 80, which is over its limit of +20%.");
  const { max, exceeded } = JSON.parse(comparisonAsJson(comparison));
  expect([max[0], exceeded[0]]).toEqual(["output_tokens=+20%", { measure: "output_tokens", before: 20, after: 80 }]);
});

test("without limits, it does not claim that a run passed", async () => {
  const text = comparisonAsText(await compareRuns(mirrorFile(call(1, 1)), mirrorFile(call(4, 4))));
  expect(text).toMatch(/No limit was set with --max\.\n$/);
});

test("a tool that another calls is counted, and one that is recorded twice is not", async () => {
  const nested = turn("alice", [tool("search", [tool("search"), tool("pay", [], {}, failed)])]);
  expect(await exceeded(usual(), nested, "tool_calls=+0", "failures=+0")).toMatchObject([
    { measure: "tool_calls", before: 1, after: 2 },
    { measure: "failures", before: 0, after: 1 },
  ]);
});

test("a sub-agent's growth shows on the tool that runs it, and its latency under a filter", async () => {
  const run = (output, ms) => mirrorFile(turn("alice", [tool("ask", [turn("bob", [call(1, output)], {}, { ms })])]));
  const compare = async (options) => (await compareRuns(run(10, 5), run(30, 50), options)).exceeded;
  expect(await compare({ by: ["tool"], max: ["output_tokens=+20%"] })).toContainEqual(
    expect.objectContaining({ key: { tool: "ask" }, before: 10, after: 30 }),
  );
  expect(await compare({ where: ["agent=bob"], max: ["latency=+20%"] })).toMatchObject([{ before: 5, after: 50 }]);
});

test("growth of exactly the limit passes", async () => {
  expect(await exceeded(call(100, 10), call(110, 12), "input_tokens=+10%", "Output-Tokens = +2")).toEqual([]);
  expect(await exceeded(call(100, 10), call(111, 13), "input_tokens=10%", "output_tokens=+2")).toHaveLength(2);
});

test("with `by`, one agent's growth is not hidden by another's saving", async () => {
  const run = (alice, bob) => mirrorFile(turn("alice", [call(1, alice)]), turn("bob", [call(1, bob)]));
  const compare = (by) => compareRuns(run(10, 90), run(90, 10), { by, max: ["output_tokens=+20%"] });
  expect((await compare(undefined)).passed).toBe(true);
  expect((await compare(["agent"])).exceeded).toMatchObject([{ key: { agent: "alice" }, before: 5, after: 45 }]);
});

test.each([
  ["no usage at all", [call()], "output_tokens=+20%", "it is unknown after"],
  ["a new call without usage", [call(100, 20), call()], "output_tokens=+20%", "more calls recorded no usage"],
  ["an unpriced model", [call(1, 1, [], { "gen_ai.request.model": "new" })], "cost=+20%", "no price for new"],
])("a limit is not met by %s", async (_, steps, max, why) => {
  expect(await exceeded(usual(), turn("alice", steps), max)).toMatchObject([
    { unconfirmed: expect.stringContaining(why) },
  ]);
});

test.each([
  ["output_token=+20%", 'Did you mean "output_tokens"?'],
  ["cost=5", "such as output_tokens=+20%"],
  ["cost", "such as output_tokens=+20%"],
])("the limit %s is refused", (max, message) => expect(exceeded(usual(), usual(), max)).rejects.toThrow(message));

test("a run without an agent's work does not pass as a saving", () =>
  expect(exceeded(usual(), node("GET /"), "cost=+0")).rejects.toThrow("has no turn, model call or tool call"));

test("names stay text in Markdown", async () => {
  const after = mirrorFile(turn("a|b` <img src=x> @all\n# c", [call(1, 1)]));
  const markdown = comparisonAsMarkdown(await compareRuns(mirrorFile(usual()), after, { prices }));
  const html = new MarkdownIt({ html: true }).render(markdown);
  expect(html).toContain("<td><code>agent a|b` &lt;img src=x&gt; @all\\u000a# c</code></td>");
  expect(html).toContain(">$0.000140</td>");
});
