import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { computeStats } from "#inspect";
import { migrateFiles } from "#shims/migrate";
import { validateFiles } from "#validate";
import { allRecordings, hasShared, scratch, shared } from "./support/paths.js";
import { recordsIn } from "./support/records.js";

const recordings = allRecordings.flatMap(([name, path]) => {
  const framework = /^frameworks\/(.+)\.otlp\.jsonl$/.exec(name)?.[1];
  return framework ? [[framework, path]] : [];
});

const NEVER_RECORDED = { langfuse: ["gen_ai.provider.name", "error.type"] };

const errorsIn = ({ findings }) => findings.filter(({ level }) => level === "error");

const totalsOf = async (path) => (await computeStats([path])).tokens;

async function migrated(path, to = "1.41") {
  const output = join(scratch(), "out.jsonl");
  return { output, report: await migrateFiles([path], { to, output }) };
}

describe.skipIf(!hasShared)("agent frameworks", () => {
  describe.each(recordings)("%s", (name, path) => {
    it("has no error and few findings, and none that migrate was said to repair is left by it", async () => {
      const report = await validateFiles([path]);
      expect(errorsIn(report)).toEqual([]);
      expect(report.findings.filter(({ level }) => level !== "note").length).toBeLessThanOrEqual(10);
      for (const { code, attribute, spanType, fix } of report.findings) {
        const to = /migrate --to ([^`]+)/.exec(fix)?.[1];
        if (!to) continue;
        const { findings } = await validateFiles([(await migrated(path, to)).output]);
        expect(findings).not.toContainEqual(expect.objectContaining({ code, attribute, spanType }));
      }
    });

    it.each(["1.41", "0.1.0"])("is sound %s once migrated, with the same totals", async (to) => {
      const { output, report } = await migrated(path, to);
      expect(report.conflicts).toEqual([]);
      const after = await validateFiles([output], { semconv: to });
      expect(after.findings.filter(({ code }) => code === "invalid-structure")).toEqual([]);
      expect(errorsIn(after)).toMatchObject((NEVER_RECORDED[name] ?? []).map((attribute) => ({ attribute })));
      expect(await totalsOf(output)).toEqual(await totalsOf(path));
      expect(readFileSync((await migrated(output, to)).output, "utf8")).toBe(readFileSync(output, "utf8"));
    });
  });

  const pathOf = (name) => shared("corpus/frameworks", `${name}.otlp.jsonl`);

  it.each([
    ["adk.logs", []],
    ["adk.metrics", []],
    ["adk-legacy.metrics", []],
    ["maf.metrics", []],
    ["langgraph-openllmetry.metrics", ["missing-attribute", "missing-attribute"]],
  ])("%s is left with the errors %j once migrated", async (name, codes) => {
    const { output } = await migrated(shared("corpus/frameworks", `${name}.jsonl`));
    expect(errorsIn(await validateFiles([output], { semconv: "1.41" })).map(({ code }) => code)).toEqual(codes);
  });

  it.each([
    ["crewai", ["triage"]],
    ["smolagents", ["triage", "writer"]],
    ["langgraph-openinference", ["triage", "writer"]],
  ])("%s names its agents", async (name, agents) => {
    const { groups } = await computeStats([pathOf(name)], { by: ["agent"] });
    expect(groups.flatMap(({ key }) => key.agent ?? []).sort()).toEqual(agents);
  });

  it.each([
    ["maf", "chat", { "server.address": "127.0.0.1", "server.port": 36645, "url.full": "http://127.0.0.1:36645/v1/" }],
    ["mastra", "chat", { "gen_ai.provider.name": "openai", "gen_ai.usage.reasoning.output_tokens": 17 }],
    ["pydantic-ai", "execute_tool", { "error.type": "pydantic_ai.exceptions.ToolRetryError" }],
    ["adk-legacy", "execute_tool", { "gen_ai.tool.call.result": '{"result": "Sunny SECRET-7731"}' }],
    ["strands", "chat", { "gen_ai.response.time_to_first_chunk": 1.258 }],
    ["strands-latest", "chat", { "gen_ai.output.messages": expect.stringContaining("tool_call") }],
    ["litellm", "chat", { "gen_ai.output.messages": expect.stringContaining('"name":"get_weather"') }],
    ["langgraph-openlit", "invoke_workflow", { "openlit.last_message.input_tokens": 269 }],
    ["langfuse", "execute_tool", { "gen_ai.tool.name": "fail" }],
  ])("%s gets the conventions' keys on %s", async (name, operation, attributes) => {
    const spans = await recordsIn((await migrated(pathOf(name))).output);
    expect(spans.map((span) => span.attributes)).toContainEqual(
      expect.objectContaining({ "gen_ai.operation.name": operation, ...attributes }),
    );
  });
});
