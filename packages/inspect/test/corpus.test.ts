import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { computeStats, loadTree, writeView } from "#inspect";
import ag2Truth from "../../../test/recordings/ag2-truth.json";
import { spanwright } from "../../../test/support/cli.js";
import { recording, scratch } from "../../../test/support/paths.js";

const ag2 = (name) => recording("ag2", name);

function trueAg2Totals() {
  return Object.entries(ag2Truth).flatMap(([scenario, { billed }]) => {
    if (!billed) return [];
    // A paused request, 51 in and 50 out, is in no span.
    const [lostInput, lostOutput] = scenario === "model-errors" ? [51, 50] : [0, 0];
    return [[scenario, { ...billed, input: billed.input - lostInput, output: billed.output - lostOutput }]];
  });
}

describe("on real recordings", () => {
  test("AG2's totals are the mock's, also with the mirror beside the export", async () => {
    expect(trueAg2Totals()).toHaveLength(15);
    for (const [scenario, tokens] of trueAg2Totals()) {
      expect((await computeStats([ag2(`${scenario}.*.jsonl`)])).tokens, scenario).toEqual(tokens);
    }
  });

  test.each(["1.36", "1.41", "0.1.0"])("they are the same after migrating to %s", async (version) => {
    const output = join(scratch(), "migrated.jsonl");
    for (const [scenario, tokens] of trueAg2Totals().filter(([name]) =>
      /providers|subagents|workflow|delegation/.test(name),
    )) {
      await spanwright(["migrate", ag2(`${scenario}.otlp.jsonl`), "--to", version, "-o", output]);
      expect((await computeStats([output])).tokens, scenario).toEqual(tokens);
    }
  });

  test.each([
    ["vercel-ai-7", 9, 2],
    ["vercel-ai-7-no-content", 9, 2],
    ["vercel-ai-7-legacy", 9, 2],
    ["vercel-ai-6", 9, 0],
    ["otel-openai", 9, 0],
    ["traceloop-openai", 5, 0],
    ["openinference-openai", 10, 0],
  ])("%s has %i OpenAI and %i Anthropic calls with usage", async (name, openai, anthropic) => {
    const { tokens } = await computeStats([recording(`js-frameworks/${name}.otlp.jsonl`)]);
    expect(tokens).toMatchObject({ input: openai * 120 + anthropic * 150, output: (openai + anthropic) * 20 });
  });

  test("a hub's mirror alone has unknown tokens", async () => {
    expect((await computeStats([ag2("consulting.mirror.jsonl")])).caveats).toMatchObject([{ code: "no-model-spans" }]);
  });

  test("one consultation is five traces and one conversation", async () => {
    const { traces, channels } = await loadTree([ag2("consulting.otlp.jsonl")]);
    expect(traces).toHaveLength(5);
    expect(channels[0].messages.map(({ from, turns }) => [from, turns.length])).toEqual([
      ["alice", 1],
      ["bob", 0],
    ]);
  });

  test("a page holds no content unless asked", async () => {
    const page = join(scratch(), "run.html");
    const files = readdirSync(recording("js-frameworks")).filter((name) => name.endsWith(".jsonl"));
    const inputs = [ag2("no-content.otlp.jsonl"), ...files.map((name) => recording("js-frameworks", name))];
    await writeView(inputs, page);
    expect(readFileSync(page, "utf8").match(/.{0,80}(CANARY_|MARK-)\w+/g)).toBeNull();
    await writeView(inputs, page, { content: true });
    expect(readFileSync(page, "utf8")).toMatch(/CANARY_USER/);
  });
});
