import { appendFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { computeStats, statsAsCsv, statsAsText } from "#inspect";
import { call, mirrorFile, node, tool, turn, usageSpan } from "../../../test/support/span-files.js";

const failed = { status: "ERROR" };
const twoAgents = () =>
  mirrorFile(
    turn("alice", [call(10, 1), usageSpan("model_call", 10, 1), tool("search", [], {}, failed)], {}, { ms: 40 }),
    turn(
      "bob",
      [call(20, 2, [], { "gen_ai.provider.name": undefined, "gen_ai.system": "mistral_ai" })],
      {},
      { ms: 70 },
    ),
  );

test("an agent's group has the work below its turns, and its turns' durations", async () => {
  const { groups } = await computeStats([twoAgents()], { by: ["agent"] });
  expect(groups).toMatchObject([
    {
      key: { agent: "alice" },
      spans: 4,
      failedSpans: 1,
      turns: 1,
      failedTurns: 0,
      errorRate: 0,
      durationMs: { p50: 40 },
      tokens: { input: 10 },
    },
    { key: { agent: "bob" }, spans: 2, failedSpans: 0, durationMs: { p99: 70 }, tokens: { input: 20 } },
  ]);
});

test("where there are no turns, as in a hub's mirror, a channel has the durations of all its spans", async () => {
  const file = mirrorFile(node("network.envelope x", { "ag2.network.channel_id": "c1" }, [], { ms: 7 }));
  expect((await computeStats([file], { by: ["channel"] })).groups[0].durationMs.p50).toBe(7);
});

test("each value stands under its own heading", async () => {
  const stats = await computeStats([mirrorFile(node("job", { 7: "seven" }))], { by: ["name", "7", "name"] });
  expect(statsAsCsv(stats)).toMatch(/^name,7,spans.*\njob,seven,1,/);
});

test("percentiles are by nearest rank", async () => {
  const file = mirrorFile(...Array.from({ length: 200 }, (_, at) => node("job", {}, [], { ms: 200 - at })));
  expect((await computeStats([file])).groups[0].durationMs).toEqual({ p50: 100, p95: 190, p99: 198 });
});

test("and are exact in a large group, with spans of hours among them", async () => {
  const file = mirrorFile(
    ...Array.from({ length: 10_000 }, (_, at) => node("job", {}, [], { ms: (((at * 7) % 10_000) + 1) * 500 })),
  );
  expect((await computeStats([file])).groups[0].durationMs).toEqual({ p50: 2_500_000, p95: 4_750_000, p99: 4_950_000 });
});

test("each group's percentiles are those of its own spans", async () => {
  const spans = fc.array(fc.tuple(fc.constantFrom("a", "b", "c"), fc.nat(50)), { minLength: 1, maxLength: 40 });
  await fc.assert(
    fc.asyncProperty(spans, async (all) => {
      const file = mirrorFile(...all.map(([name, ms]) => node(name, {}, [], { ms })));
      for (const { key, durationMs } of (await computeStats([file], { by: ["name"] })).groups) {
        const own = all.flatMap(([name, ms]) => (name === key.name ? ms : [])).sort((a, b) => a - b);
        expect(durationMs).toMatchObject({ p50: own[Math.ceil(own.length / 2) - 1], p99: own.at(-1) });
      }
    }),
    { seed: 9, numRuns: 40 },
  );
});

test.each([
  [{ where: ["agent=alice"] }, 4, 10],
  [{ where: ["gen_ai.agent.name=bob", "model=small"] }, 1, 20],
  [{ where: ["gen_ai.system=openai"] }, 1, 10],
  [{ where: ["gen_ai.provider.name=mistral"] }, 1, 20],
  [{ where: ["gen_ai.provider.name=mistral_ai"] }, 1, 20],
  [{ where: ["ag2.usage.kind=model_call"] }, 1, 0],
  [{ where: ["constructor=x"] }, 0, 0],
  [{ where: ["type=gen_ai.client.inference"] }, 2, 30],
  [{ where: ["type=tool"] }, 1, 0],
  [{ where: ["role=model_call"] }, 2, 30],
  [{ errors: true }, 1, 0],
  [{ trace: [`0x${"2".padStart(32, "0")}`] }, 2, 20],
  [{ since: "2027-01-02 12:00:00.005" }, 2, 20],
  [{ since: "2027-01-02T13:00:00.005+01:00" }, 2, 20],
])("filters by %j", async (filters, spans, input) => {
  expect(await computeStats([twoAgents()], filters)).toMatchObject({ spans, tokens: { input } });
});

test.each([{ where: ["agent"] }, { trace: ["xyz"] }, { since: "01/02/2027" }, { since: "2027-02-31" }])(
  "refuses %j",
  async (filters) => {
    await expect(computeStats([twoAgents()], filters)).rejects.toThrow(/takes/);
  },
);

test("points out turns that look like loops, and not busy ones", async () => {
  const search = (query) => tool("search", [], { "gen_ai.tool.call.arguments": query });
  const file = mirrorFile(
    turn("stuck", ["a", "a", "a", "a"].map(search)),
    turn("busy", ["a", "b", "c", "d"].map(search)),
    turn(
      "failing",
      [1, 2, 3].map(() => tool("pay", [], {}, failed)),
    ),
    turn(
      "chatty",
      Array.from({ length: 12 }, () => call(1, 1)),
    ),
  );
  expect((await computeStats([file])).loops.map(({ agent, reason }) => `${agent} ${reason}`)).toEqual([
    "chatty made 12 model calls",
    "stuck called search 4 times with the same arguments",
    "failing called pay 3 times, failing each time",
  ]);
});

test("unknown tokens are never a plain zero", async () => {
  expect(statsAsText(await computeStats([mirrorFile(call())]))).toMatch(/Tokens: unknown[\s\S]*\? +\?/);
  expect(statsAsText(await computeStats([mirrorFile(call(), call(5, 1))]))).toMatch(/at least 5 input[\s\S]*5\+/);
  expect(statsAsCsv(await computeStats([mirrorFile(call())]))).toMatch(/,,,,,1,*\n$/);
});

test("a broken line is a caveat", async () => {
  const file = mirrorFile(call(1, 1));
  appendFileSync(file, '{"name": \n');
  const { caveats } = await computeStats([file]);
  expect(caveats).toMatchObject([{ code: "unread-input", message: expect.stringContaining("spans.jsonl:2") }]);
});

test("span text becomes neither a formula nor a terminal command", async () => {
  const stats = await computeStats([mirrorFile(node('=HYPERLINK("x","y")'), node("\u001b[2J"))], { by: ["name"] });
  expect(statsAsCsv(stats)).toContain(`"'=HYPERLINK(""x"",""y"")"`);
  expect(statsAsText(stats) + statsAsCsv(stats)).not.toContain("\u001b");
});

test("a type takes in its refinements", async () => {
  const file = mirrorFile(tool("a"), tool("b", [], { "ag2.span.type": "tool" }));
  expect((await computeStats([file], { where: ["type=gen_ai.execute_tool"] })).spans).toBe(2);
});

test.each([
  [{ by: ["agnet"] }, "agent"],
  [{ where: ["gen_ai.tool.nmae=search"] }, "gen_ai.tool.name"],
  [{ where: ["type=gen_ai.execute_tol"] }, "gen_ai.execute_tool"],
])("suggests a spelling for %j", async (options, meant) => {
  await expect(computeStats([twoAgents()], options)).rejects.toThrow(`Did you mean "${meant}"?`);
});

test("a key that spans have is never taken for a slip", async () => {
  const { groups } = await computeStats([mirrorFile(node("job", { agents: 2 }))], { by: ["agents"] });
  expect(groups[0].key).toEqual({ agents: "2" });
});

test("by agent, what failed is turns", async () => {
  const file = mirrorFile(turn("a", [tool("t", [], {}, failed), tool("t", [], {}, failed)]), turn("a", [], {}, failed));
  expect(statsAsText(await computeStats([file], { by: ["agent"] }))).toMatch(/failed turns.*\na +4 +2 +1 \(50.0%\)/);
});

test("tokens stand under their model, whichever span holds them", async () => {
  const file = mirrorFile(
    node("InvokeModel", { "gen_ai.request.model": "embed", "gen_ai.usage.input_tokens": 37 }),
    turn("a", [call(undefined, undefined, [usageSpan("model_call", 10, 1)])], { "gen_ai.request.model": "small" }),
  );
  expect((await computeStats([file], { by: ["model"] })).groups).toMatchObject([
    { key: { model: null }, spans: 2, tokens: null },
    { key: { model: "embed" }, tokens: { input: 37 } },
    { key: { model: "small" }, spans: 1, tokens: { input: 10 }, spansWithoutUsage: 0 },
  ]);
});

test("a trace's group has its tokens and its root's duration", async () => {
  expect((await computeStats([twoAgents()], { by: ["trace"] })).groups).toMatchObject([
    { key: { trace: "1".padStart(32, "0") }, durationMs: { p50: 40 }, tokens: { input: 10 } },
    { key: { trace: "2".padStart(32, "0") }, durationMs: { p50: 70 }, tokens: { input: 20 } },
  ]);
});

test("gives the time to the first chunk of streamed calls", async () => {
  const streamed = (seconds) => call(1, 1, [], { "gen_ai.response.time_to_first_chunk": seconds });
  const stats = await computeStats([mirrorFile(streamed(0.25), streamed(0.8), call(1, 1))], { by: ["model"] });
  expect(stats.groups[0].firstChunkMs).toEqual({ p50: 250, p95: 800, p99: 800 });
  expect(statsAsText(stats)).toMatch(/first chunk.*\n.*250ms/);
});

test("names types by their role, unless asked for types", async () => {
  const file = mirrorFile(call(1, 1, [], { "ag2.span.type": "llm" }));
  expect(statsAsText(await computeStats([file]))).toMatch(/^model call +1/m);
  expect(statsAsText(await computeStats([file], { by: ["type"] }))).toMatch(/^ag2.llm +1/m);
});

test("an unpriced model is listed, and makes the cost a lower bound", async () => {
  const file = mirrorFile(call(1_000_000, 500_000), call(5, 5, [], { "gen_ai.request.model": "secret" }));
  const stats = await computeStats([file], { by: ["model"], prices: { small: { input: 1, output: 4 } } });
  expect(stats.cost).toEqual({ usd: 3, unpriced: ["secret"] });
  expect(statsAsText(stats)).toContain("Cost: at least $3.00 (no price for secret");
  expect(statsAsCsv(stats)).toMatch(/^secret,.*,,secret\nsmall,.*,3,$/m);
});

test.each([
  [{ "openai.response.service_tier": "flex" }, 0.625 + 5],
  [{ "gen_ai.openai.response.service_tier": "priority" }, 2.5 + 20],
  [{ "openai.request.service_tier": "flex" }, 0.625 + 5],
  [{ "openai.request.service_tier": "priority", "openai.response.service_tier": "default" }, 1.25 + 10],
  [{ "openai.request.service_tier": "auto" }, 1.25 + 10],
])("a call with %j has its service tier's price", async (tier, usd) => {
  const file = mirrorFile(call(1e6, 1e6, [], { "gen_ai.request.model": "gpt-5", ...tier }));
  expect((await computeStats([file])).cost).toEqual({ usd, unpriced: [] });
});

test("a tool is credited with what is spent inside it, while its spans and times stay its own", async () => {
  const checker = tool("check", [turn("checker", [call(1, 2, [], {}, { status: "ERROR" })])], {}, { ms: 7 });
  const file = mirrorFile(turn("lead", [call(100, 200), tool("write", [turn("writer", [call(10, 20), checker])])]));
  const rows = async (...by) =>
    (await computeStats([file], { by, prices: { small: { input: 1, output: 1 } } })).groups
      .filter(({ tokens }) => tokens)
      .map(({ key, spans, errorRate, tokens, cost }) => [
        ...Object.values(key),
        spans,
        errorRate,
        tokens.input,
        cost.usd,
      ]);
  expect(await rows("tool")).toEqual([
    [null, 6, 1 / 6, 100, 0.0003],
    ["check", 1, 0, 1, 0.000003],
    ["write", 1, 0, 10, 0.00003],
  ]);
  expect(await rows("agent", "tool")).toContainEqual(["writer", "write", 0, 0, 10, 0.00003]);
});

test("a tool is credited with the roll-up of the untraced worker that it ran", async () => {
  const file = mirrorFile(turn("lead", [tool("task_scout"), usageSpan("subtask", 154, 83, "scout")]));
  const { groups } = await computeStats([file], { by: ["tool"] });
  expect(groups.find(({ key }) => key.tool === "task_scout").tokens).toMatchObject({ input: 154, output: 83 });
});
