import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { conventions } from "#conventions/data";
import { computeStats } from "#inspect";
import { validateFiles } from "#validate";
import { hasShared, shared } from "../../../test/support/paths.js";

const truths = hasShared
  ? Object.entries(JSON.parse(readFileSync(shared("corpus/frameworks/truth.json"), "utf8")))
  : [];
const statsOf = (name, options) => computeStats([shared("corpus/frameworks", `${name}.otlp.jsonl`)], options);
const named = (groups, key) => groups.filter((group) => group.key[key] !== null);
const sum = (groups, field) => groups.reduce((total, group) => total + group[field], 0);

/** Agents that only a dialect can name. */
const NAMED_BY_DIALECT = {
  crewai: ["triage"],
  smolagents: ["triage", "writer"],
  "langgraph-openinference": ["triage", "writer"],
};

const withoutDialects = {
  ...conventions,
  registries: conventions.registries.map((registry) => ({ ...registry, dialects: [] })),
};

describe.skipIf(!hasShared)("agent frameworks", () => {
  test.each(truths)("%s has the tokens and tools that were recorded", async (name, truth) => {
    const { tokens, groups } = await statsOf(name, { by: ["tool"] });
    expect(tokens).toMatchObject(
      Object.fromEntries(Object.entries(truth.inSpans).filter(([, count]) => count !== null)),
    );
    const tools = named(groups, "tool");
    expect([sum(tools, "spans"), sum(tools, "failedSpans")]).toEqual([truth.toolSpans, truth.failedToolSpans]);
  });

  test.each(truths)("%s spends the same under a budget", async (name, { inSpans }) => {
    const files = [shared("corpus/frameworks", `${name}.*.jsonl`)];
    const { findings } = await validateFiles(files, { expect: [{ budget: { input_tokens: 0 } }] });
    const { message } = findings.find(({ code }) => code === "over-budget");
    expect(message).toContain(`found ${inSpans.input.toLocaleString("en")} input tokens`);
    expect((await computeStats(files)).tokens.input).toBe(inSpans.input);
  });

  test.each(truths)("%s has its agents", async (name, { agentNamesInSpans }) => {
    const { groups } = await statsOf(name, { by: ["agent"] });
    const agents = named(groups, "agent").map(({ key }) => key.agent);
    expect(agents.sort()).toEqual(NAMED_BY_DIALECT[name] ?? agentNamesInSpans);
  });

  test.each(truths)("%s is right or has a caveat, even without dialects", async (name, { inSpans }) => {
    const { tokens, caveats } = await statsOf(name, { conventions: withoutDialects });
    const isRight = tokens.input === inSpans.input && tokens.output === inSpans.output;
    expect(isRight || caveats.length > 0, JSON.stringify(tokens)).toBe(true);
  });
});
