import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import ag2Truth from "../../../test/recordings/ag2-truth.json";
import { recording, scratch } from "../../../test/support/paths.js";
import { validateFiles } from "../dist/index.js";
import { check } from "./fixtures.js";

const ag2 = (name) => recording("ag2", name);
const textOf = (name) => readFileSync(ag2(name), "utf8");
const causes = ({ findings }, wanted = () => true) =>
  findings.filter(wanted).map(({ code, attribute }) => (attribute ? `${code} ${attribute}` : code));
const notNotes = ({ level }) => level !== "note";

describe("recordings of Python AG2", () => {
  const WARNINGS = {
    "hub-faults": ["missing-parent"],
    "no-shutdown": ["dangling-link", "missing-parent"],
    restart: ["dangling-link"],
  };

  it("has the true counts, no errors, and only the known gaps", async () => {
    const rows = Object.entries(ag2Truth);
    expect(rows).toHaveLength(readdirSync(ag2("")).filter((name) => name.endsWith(".otlp.jsonl")).length);
    for (const [name, truth] of rows) {
      const otlp = await validateFiles([ag2(`${name}.otlp.jsonl`)]);
      expect(otlp, name).toMatchObject({ ...truth.otlp, errors: 0 });
      expect(causes(otlp, notNotes), name).toEqual(name === "hub-limits" ? ["dropped-data"] : (WARNINGS[name] ?? []));
      if (!truth.mirror) continue;
      const mirror = await validateFiles([ag2(`${name}.mirror.jsonl`)]);
      expect(mirror, name).toMatchObject({ ...truth.mirror, errors: 0 });
      expect(causes(mirror), name).toEqual(WARNINGS[name] ?? []);
      const both = await validateFiles([ag2(`${name}.mirror.jsonl`), ag2(`${name}.otlp.jsonl`)]);
      expect([both.spans, both.findings], name).toEqual([otlp.spans, otlp.findings]);
    }
  });

  it("reports known deviations as notes, and as errors once a version is asked for", async () => {
    const asItIs = await validateFiles([ag2("model-errors.otlp.jsonl")], { failOn: "warning" });
    expect(asItIs.passed).toBe(true);
    expect(causes(asItIs)).toContain("missing-attribute error.type");
    const held = await validateFiles([ag2("providers.otlp.jsonl")], { semconv: "1.41" });
    expect(held.findings.map(({ message }) => message).join()).toContain(
      '"gen_ai.usage.thinking_tokens" is called "gen_ai.usage.reasoning.output_tokens"',
    );
  });

  it("finds every span that leaks a marker with capture off, and quotes none", async () => {
    const report = await validateFiles([ag2("no-content.otlp.jsonl")], { forbidContent: true, maxExamples: 99 });
    const leaking = textOf("no-content.otlp.jsonl")
      .trim()
      .split("\n")
      .flatMap((line) =>
        JSON.parse(line).resourceSpans.flatMap(({ scopeSpans }) => scopeSpans.flatMap(({ spans }) => spans)),
      )
      .filter((span) => JSON.stringify(span).includes("MARK-"));
    const found = report.findings
      .filter(({ code }) => code === "forbidden-content")
      .flatMap(({ examples }) => examples);
    expect(new Set(found.map(({ spanId }) => spanId))).toEqual(new Set(leaking.map(({ spanId }) => spanId)));
    expect(JSON.stringify(report)).not.toContain("MARK-");
  });

  it("fails against its baseline when the token key is renamed or the tool spans go", async () => {
    const baseline = join(scratch(), "baseline.json");
    const text = textOf("tools.otlp.jsonl");
    await check(text, { baseline, updateBaseline: true });
    const renamed = await check(text.replaceAll("gen_ai.usage.input_tokens", "llm.tokens.in"), { baseline });
    expect(causes(renamed, notNotes)).toContain("lost-attribute gen_ai.usage.input_tokens");
    const requests = text
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    for (const scope of requests.flatMap(({ resourceSpans }) =>
      resourceSpans.flatMap(({ scopeSpans }) => scopeSpans),
    )) {
      scope.spans = scope.spans.filter(({ name }) => !name.startsWith("execute_tool"));
    }
    const toolless = await check(requests.map((request) => JSON.stringify(request)).join("\n"), { baseline });
    expect(toolless.findings[0]).toMatchObject({ code: "lost-span-type", spanType: "ag2.tool", level: "error" });
  });
});

describe("recordings of JavaScript libraries", () => {
  it.each([
    [
      "vercel-ai-7",
      [
        "span-name",
        "custom-operation gen_ai.operation.name",
        "missing-attribute error.type",
        "unknown-attribute gen_ai.client.operation.duration",
      ],
    ],
    ["vercel-ai-6", ["unconverted-span gen_ai.operation.name", "missing-attribute error.type"]],
    ["otel-openai", ["mixed-versions", "invalid-json gen_ai.system_instructions"]],
    ["traceloop-openai", ["unknown-attribute gen_ai.usage.total_tokens", "invalid-structure gen_ai.tool.definitions"]],
    ["openinference-openai", ["unconverted-span gen_ai.operation.name", "missing-attribute error.type"]],
    ["mcp-sdk-2", ["span-name"]],
    ["openai-agents-bridge", ["missing-parent", "nothing-checked"]],
  ])("finds the deviations of %s", async (name, deviations) => {
    const report = await validateFiles([recording("js-frameworks", `${name}.otlp.jsonl`)]);
    expect(causes(report)).toEqual(expect.arrayContaining(deviations));
    expect(report.passed).toBe(!["otel-openai", "openai-agents-bridge"].includes(name));
  });

  it.each(["collector.jsonl", "collector.pb", "jaeger.json", "jaeger-v3.json"])(
    "finds the same in %s",
    async (suffix) => {
      const summary = async (path) =>
        (await validateFiles([path])).findings.map(({ message, count }) => [message, count]);
      const original = await summary(recording("js-frameworks/vercel-ai-7.otlp.jsonl"));
      expect(await summary(recording("backends", `vercel-ai-7.${suffix}`))).toEqual(original);
    },
  );
});
