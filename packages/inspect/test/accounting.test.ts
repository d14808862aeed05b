import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { computeStats } from "#inspect";
import {
  call,
  mirrorFile,
  node,
  recordsOf,
  tool,
  turn,
  usage,
  usageSpan,
  writeRecords,
} from "../../../test/support/span-files.js";

const totals = (...roots) => totalsOf(mirrorFile(...roots));
const totalsWithout = (lost, root) => totalsOf(writeRecords(recordsOf([root]).filter(({ name }) => name !== lost)));

async function totalsOf(file, filters = {}) {
  const { tokens, caveats } = await computeStats([file], filters);
  return [tokens.input, tokens.output, ...caveats.map(({ code }) => code)];
}

describe("each token counts once", () => {
  test("when the agent span repeats its calls", async () => {
    expect(await totals(turn("a", [node("step", {}, [call(10, 1), call(20, 2)])], usage(30, 3)))).toEqual([30, 3]);
  });

  test("when one call is instrumented twice, whichever span has the usage", async () => {
    expect(await totals(call(10, 1, [node("POST", {}, [call(10, 1)])]))).toEqual([10, 1]);
    expect(await totals(call(10, 1, [call()]))).toEqual([10, 1]);
    expect(await totals(call(undefined, undefined, [call(10, 1)]))).toEqual([10, 1]);
  });

  test("when a tool below a call makes calls of its own", async () => {
    expect(await totals(call(10, 1, [tool("ask", [call(10, 1)])]))).toEqual([20, 2]);
  });

  test("when a call holds its attempts, or a different call", async () => {
    expect(await totals(call(30, 3, [call(10, 1), call(20, 2)]))).toEqual([30, 3]);
    expect(await totals(call(20, 2, [call(10, 1), call(20, 2)]))).toEqual([30, 3]);
    expect(await totals(call(30, 3, [call(10, 1), call()]))).toEqual([30, 3]);
    expect(await totals(call(10, 1, [call(undefined, undefined, [call(10, 1)])]))).toEqual([10, 1]);
    expect(await totals(call(100, 10, [call(8, 0, [], { "gen_ai.operation.name": "embeddings" })]))).toEqual([108, 10]);
  });

  test("when two libraries record one call side by side", async () => {
    const by = (name, id, ms = 50) => call(10, 1, [], { "gen_ai.response.id": id }, { scope: { name }, ms });
    expect(await totals(turn("a", [by("x", "r1"), by("y", "r1")]))).toEqual([10, 1]);
    expect(await totals(turn("a", [by("x"), by("x"), by("y"), by("y")]))).toEqual([20, 2]);
    expect(await totals(node("job", {}, [by("x"), turn("a", [by("y", "r1")], usage(10, 1))]))).toEqual([10, 1]);
    // Other responses, one library, and one after the other.
    expect(await totals(turn("a", [by("x", "r1"), by("y", "r2")]))).toEqual([20, 2]);
    expect(await totals(turn("a", [by("x"), by("x")]))).toEqual([20, 2]);
    expect(await totals(turn("a", [by("x", "r1", 1), by("y", "r1", 1)]))).toEqual([20, 2]);
  });

  const answer = (id, input, output, more = {}, extra = {}) =>
    call(input, output, [], { "gen_ai.response.id": id, ...more }, { ms: 50, ...extra });

  test("when overlapping calls have one response id, in any trace", async () => {
    expect(await totals(answer("r", 10, 1), answer("r", 10, 1), answer("r", 10, 1))).toEqual([10, 1]);
    expect(await totals(answer("r"), answer("r", 10, 1))).toEqual([10, 1]);
    expect(await totals(answer("r", 4, 1), answer("r", 10, 1, { "gen_ai.usage.cache_read.input_tokens": 6 }))).toEqual([
      10, 1,
    ]);
    expect(await totals(...["a", "b"].map((name) => turn(name, [answer("r", 10, 1)], usage(10, 1))))).toEqual([10, 1]);
    // A mock's one id: with other counts, and one call after the other.
    expect(await totals(answer("r", 10, 1), answer("r", 20, 2))).toEqual([30, 3]);
    expect(await totals(answer("r", 10, 1, {}, { ms: 2 }), answer("r", 10, 1))).toEqual([20, 2]);
  });

  test("and the agent is credited with the call", async () => {
    const { groups } = await computeStats([mirrorFile(answer("r", 10, 1), turn("a", [answer("r", 10, 1)]))], {
      by: ["agent"],
    });
    expect(groups).toMatchObject([{ key: { agent: "a" }, tokens: { input: 10 } }, { tokens: null }]);
  });

  test.each([
    ["with ids", (at) => `r${at}`],
    ["without ids", () => undefined],
  ])("when a thousand calls at once with equal counts are each recorded twice, %s", async (_, idOf) => {
    const by = (name) =>
      Array.from({ length: 1000 }, (_, at) => answer(idOf(at), 10, 1, {}, { ms: 9000, scope: { name } }));
    expect(await totals(turn("a", [...by("x"), ...by("y")]))).toEqual([10_000, 1000]);
  });

  test("when turns report a running total, whichever of them the file holds", async () => {
    const spends = fc.array(fc.integer({ min: 1, max: 500 }), { minLength: 3, maxLength: 6 });
    await fc.assert(
      fc.asyncProperty(spends, fc.nat(1), fc.boolean(), async (all, lost, reversed) => {
        const sum = (some) => some.reduce((a, b) => a + b, 0);
        const turns = all.map((spent, at) => turn("a", [call(spent, 1)], usage(sum(all.slice(0, at + 1)), at + 1)));
        const records = recordsOf(turns.slice(lost));
        const file = writeRecords(reversed ? records.reverse() : records);
        expect(await totalsOf(file)).toEqual([sum(all.slice(lost)), all.length - lost]);
      }),
      { seed: 9, numRuns: 30 },
    );
  });

  test("when a workflow is named after the agent that it starts, in one turn", async () => {
    const entry = turn("a", [turn("a", [call(10, 1)])], { "gen_ai.operation.name": "invoke_workflow" });
    const { groups } = await computeStats([mirrorFile(entry)], { by: ["agent"] });
    expect(groups).toMatchObject([{ turns: 1, tokens: { input: 10 } }]);
  });

  test("when a library is known for running totals, and the file holds no two turns in a row", async () => {
    const sampled = [300, 900].map((total) => turn("a", [call(100, 1)], usage(total, total / 100)));
    const records = recordsOf(sampled).map((record) => ({ ...record, scope: { name: "strands.telemetry.tracer" } }));
    expect(await totalsOf(writeRecords(records))).toEqual([200, 2, "likely-running-total"]);
  });

  test("when a span's own total shows that the cache and the reasoning are apart", async () => {
    const parts = { "gen_ai.usage.cache_read.input_tokens": 6, "gen_ai.usage.reasoning.output_tokens": 2 };
    const withTotal = (total) => totals(call(10, 5, [], { ...parts, "gen_ai.usage.total_tokens": total }));
    expect(await Promise.all([15, 17, 21, 23].map(withTotal))).toEqual([
      [10, 5],
      [10, 7],
      [16, 5],
      [16, 7],
    ]);
  });

  test("when the span between an agent and its calls is lost", async () => {
    const step = node("lost", {}, [call(10, 1), call(20, 2)]);
    expect(await totalsWithout("lost", turn("a", [call(5, 5), step], usage(35, 8), { ms: 50 }))).toEqual([35, 8]);
  });

  test("when a worker's turn is lost, and its calls are not", async () => {
    const worker = turn("writer", [call(10, 1), usageSpan("model_call", 10, 1)]);
    const lead = turn("lead", [call(5, 5), tool("ask", [worker]), usageSpan("subtask", 10, 1, "writer")]);
    expect(await totalsWithout("invoke_agent writer", lead)).toEqual([15, 6]);
  });

  test("when only part of a roll-up is traced", async () => {
    const lead = (name) =>
      turn("lead", [tool("task_scout", [turn(name, [call(10, 1)])]), usageSpan("subtask", 25, 3, "scout")]);
    expect(await totals(lead("scout"))).toEqual([25, 3, "unmatched-roll-up"]);
    expect(await totals(lead("helper"))).toEqual([25, 3, "unmatched-roll-up"]);
  });

  test("when a roll-up over several providers leaves out Gemini's thoughts", async () => {
    const thinking = (span, provider) => {
      Object.assign(span.attributes, { "gen_ai.usage.thinking_tokens": 7, "gen_ai.provider.name": provider });
      return span;
    };
    const worker = turn("writer", [thinking(usageSpan("model_call", 10, 1), "google"), usageSpan("model_call", 20, 2)]);
    const lead = turn("lead", [tool("ask", [worker]), thinking(usageSpan("subtask", 30, 3, "writer"))]);
    expect(await totals(lead)).toEqual([30, 10]);
  });

  test("when an exporter sent a batch twice", async () => {
    const records = recordsOf([turn("a", [call(10, 1), usageSpan("model_call", 10, 1)])]);
    expect(await totalsOf(writeRecords([...records, ...records]))).toEqual([10, 1, "repeated-id"]);
  });

  test("however large", async () => {
    const count = fc.oneof(fc.nat(300), fc.maxSafeNat());
    await fc.assert(
      fc.asyncProperty(count, count, async (input, output) => {
        expect(await totals(call(0, 0), call(input, output), call(0, 0))).toEqual([input, output]);
      }),
      { seed: 9, numRuns: 20 },
    );
  });

  test("when only the usage span of a call has its counts", async () => {
    expect(await totals(turn("a", [call(), usageSpan("model_call", 10, 1)]))).toEqual([10, 1]);
  });

  test("when an untraced worker spends exactly what a traced one does", async () => {
    const work = [
      usageSpan("subtask", 10, 1, "scout"),
      tool("ask", [turn("writer", [call(10, 1)])]),
      usageSpan("subtask", 10, 1, "writer"),
    ];
    expect(await totals(turn("lead", work))).toEqual([20, 2, "unmatched-roll-up"]);
  });

  test("in any tree of AG2 agents, named or not, traced or not, in any order", async () => {
    const spend = fc.tuple(fc.integer({ min: 1, max: 3 }), fc.integer({ min: 1, max: 2 }));
    const { agent } = fc.letrec((tie) => ({
      agent: fc.record({
        calls: fc.array(spend, { minLength: 1, maxLength: 2 }),
        untraced: fc.array(spend, { maxLength: 1 }),
        workers: fc.oneof({ maxDepth: 3 }, fc.constant([]), fc.array(tie("agent"), { maxLength: 2 })),
      }),
    }));
    const sum = (spends) => spends.reduce(([a, b], [c, d]) => [a + c, b + d], [0, 0]);
    const spent = ({ calls, untraced, workers }) => sum([...calls, ...untraced, ...workers.map(spent)]);
    const spans = ({ calls, untraced, workers }, name, named) =>
      turn(named ? name : "unknown", [
        ...calls.flatMap((counts) => [call(...counts), usageSpan("model_call", ...counts)]),
        ...untraced.map((counts) => usageSpan("subtask", ...counts, "scout")),
        ...workers.flatMap((worker, at) => [
          tool("ask", [spans(worker, `${name}.${at}`, named)]),
          usageSpan("subtask", ...spent(worker), `${name}.${at}`),
        ]),
      ]);
    await fc.assert(
      fc.asyncProperty(agent, fc.boolean(), fc.boolean(), async (root, named, reversed) => {
        const records = recordsOf([spans(root, "lead", named)]);
        const { tokens } = await computeStats([writeRecords(reversed ? records.reverse() : records)]);
        expect([tokens.input, tokens.output]).toEqual(spent(root));
      }),
      { seed: 9, numRuns: 80 },
    );
  });
});

describe("what cannot be known is a caveat", () => {
  test.each([
    ["call-without-usage", turn("a", [call(10, 1), call()]), [10, 1]],
    ["partial-usage", call(10, "n/a"), [10, 0]],
    ["partial-usage", call(10, 1, [], { "spanwright.partial_usage": true }), [10, 1]],
    ["total-disagrees", call(10, 9, [], { "gen_ai.usage.total_tokens": 15 }), [10, 5]],
    ["total-disagrees", call(10, 1, [], { "gen_ai.usage.total_tokens": 99 }), [10, 1]],
    ["unmatched-roll-up", turn("a", [call(10, 1)], usage(25, 3)), [25, 3]],
    ["turn-without-calls", node("job", {}, [turn("a", [call(10, 1)]), turn("b", [tool("t")])]), [10, 1]],
    ["no-model-spans", node("GET /"), [0, 0]],
  ])("%s", async (code, root, tokens) => {
    expect(await totals(root)).toEqual([...tokens, code]);
  });

  test("counted-elsewhere", async () => {
    const file = mirrorFile(turn("a", [call(10, 1)], usage(10, 1)));
    expect(await totalsOf(file, { where: ["name=invoke_agent a"] })).toEqual([0, 0, "counted-elsewhere"]);
  });
});

test("a cycle of parents, or a very deep trace, is still counted", async () => {
  const cycle = recordsOf([turn("a", [call(10, 1)])]);
  cycle[0].parent_span_id = cycle[1].span_id;
  expect((await computeStats([writeRecords(cycle)])).spans).toBe(2);

  let deep = call(10, 1);
  for (let depth = 0; depth < 20_000; depth++) deep = turn("a", [deep], usage(10, 1));
  expect(await totals(deep)).toEqual([10, 1]);
});
