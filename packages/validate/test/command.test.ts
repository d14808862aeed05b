import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { spanwright } from "../../../test/support/cli.js";
import { writeFiles } from "../../../test/support/registry.js";
import { formatReport, RULES } from "../dist/index.js";
import { asMirror, chat, check, INPUT, id, MESSAGES, OTHER_TRACE } from "./fixtures.js";

const good = asMirror([chat()]);
const suspect = asMirror([chat({}, { name: "llm" })]);
const faulty = asMirror([chat(), chat({ [INPUT]: "12" }, { n: 2, trace_id: OTHER_TRACE })]);

function validate(text, args = [], config = undefined) {
  const folder = writeFiles({ "app/spans.jsonl": text, "spanwright.config.yaml": config });
  return spanwright(["validate", "spans.jsonl", ...args], { cwd: join(folder, "app") });
}

describe("validate", () => {
  it("names line, span, cause and fix, and says which version it found", async () => {
    const { status, stdout } = await validate(faulty);
    expect(status).toBe(1);
    expect(stdout).toBe(
      [
        "error wrong-type",
        `  gen_ai.client.inference: "${INPUT}" must be of type int, but is a string.`,
        `  at spans.jsonl:2, span ${id(2)}`,
        `  Fix: ${RULES["wrong-type"].fix} Or convert the spans: \`spanwright migrate --to 1.41\` repairs this.`,
        "",
        "Checked 2 spans in 2 traces from 1 file: 2 spans of gen-ai@1.41.",
        "Failed: 1 error, 0 warnings, 0 notes.\n",
      ].join("\n"),
    );
  });

  it("names a file that holds no spans, beside one that does", async () => {
    const cwd = writeFiles({ "spans.jsonl": good, "empty.jsonl": "\n" });
    const { stdout } = await spanwright(["validate", "spans.jsonl", "empty.jsonl"], { cwd });
    expect(stdout).toContain("empty.jsonl holds no spans.");
  });

  it("reports as JSON, from standard input too", async () => {
    const { stdout } = await spanwright(["validate", "-", "--format", "json"], { input: faulty });
    expect(JSON.parse(stdout)).toMatchObject({
      ...{ spans: 2, traces: 2, errors: 1, warnings: 0, notes: 0, files: [{ path: "-", format: "mirror", spans: 2 }] },
      findings: [
        { code: "wrong-type", level: "error", count: 1, attribute: INPUT, examples: [{ line: 2, spanId: id(2) }] },
      ],
    });
  });

  it.each([
    [0, "a warning", suspect, []],
    [1, "a warning that is to fail", suspect, ["--fail-on", "warning"]],
    [1, "a raised rule", suspect, ["--rule", "span-name=error"]],
    [0, "a rule that is off", faulty, ["--rule", "span-name=error", "--rule", "wrong-type=off"]],
    [1, "a gap in a complete run", asMirror([chat({}, { parent: 9 })]), ["--complete"]],
    [1, "a config in a folder above", suspect, [], "fail_on: warning"],
    [0, "a flag over the config", suspect, ["--rule", "span-name=note"], "rules: { span-name: error }"],
    [1, "an expectation in the config", good, [], "expect:\n  - span: execute_tool"],
  ])("exits with %i on %s", async (status, _, text, args, config) => {
    expect((await validate(text, args, config)).status).toBe(status);
  });

  it.each([
    ["no spans", "\n", []],
    ['Did you mean "span-name"', good, ["--rule", "span-nam=off"]],
    ["must be error, warning, note or off", good, ["--rule", "span-name=loud"]],
    ["Unknown convention version", good, ["--semconv", "1.99"]],
    ["needs --baseline", good, ["--update-baseline"]],
    ['Did you mean "gen_ai.execute_tool"', good, [], "expect: [gen_ai.execute_tools]"],
    ['unknown key "attribute"', good, [], "expect: [{ span: chat, attribute: a }]"],
  ])("refuses with %s", async (message, text, args, config) => {
    expect(await validate(text, args, config)).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
  });
});

describe("reports", () => {
  const SHOWS_FAILURE = {
    text: (text) => text.includes("Failed:"),
    json: (text) => !JSON.parse(text).passed,
    sarif: (text) => JSON.parse(text).runs[0].results.some(({ level }) => level === "error"),
    github: (text) => /^::error file=.*,line=\d+,title=/m.test(text),
    junit: (text) => text.includes("<failure") && !text.includes('failures="0"'),
  };

  it.each(Object.entries(SHOWS_FAILURE))("in %s agree with the exit status", async (format, showsFailure) => {
    for (const [text, options] of [[good], [suspect], [suspect, { failOn: "warning" }], [faulty]]) {
      const report = await check(text, options);
      expect(showsFailure(await formatReport(report, format))).toBe(!report.passed);
    }
  });

  it.each(Object.keys(SHOWS_FAILURE))(
    "in %s carry no control character, command, markup or content",
    async (format) => {
      const hostile = "\u001b[2J\u009b\u202e\r\n::add-mask::<b>";
      const spans = [chat({ [`gen_ai.${hostile}`]: 1, [MESSAGES]: "SECRET" }, { name: "SECRET", span_id: hostile })];
      const text = await formatReport(await check(spans, { forbidContent: true }), format);
      expect(text.replaceAll("\n", "")).not.toMatch(/[\p{Cc}\p{Bidi_Control}]|SECRET/u);
      expect(text).not.toMatch(/^\s*::add-mask/m);
      if (format === "junit") expect(text).not.toContain("<b>");
    },
  );

  it("are coloured only when asked", async () => {
    expect(await formatReport(await check(faulty), "text", { colour: true })).toContain("\u001b[31merror");
  });
});

describe("explain", () => {
  const explain = async (...args) => (await spanwright(["explain", ...args])).stdout;

  it("lists the rules, and describes one", async () => {
    const list = await explain();
    for (const { summary } of Object.values(RULES)) expect(list).toContain(summary);
    expect(JSON.parse(await explain("--format", "json"))).toHaveLength(Object.keys(RULES).length);
    expect(await explain("missing-parent")).toContain(RULES["missing-parent"].fix);
  });

  it("tells an attribute's history, under any of its names", async () => {
    expect(await explain("gen_ai.system")).toMatch(
      /^gen_ai.provider.name \(attribute\).*gen-ai@1.37: .*"gen_ai.system" becomes/s,
    );
    expect(await explain("gen_ai.workflow.name")).toContain("Stability: removed");
  });

  it("describes a span type by its id or its operation", async () => {
    expect(await explain("execute_tool")).toMatch(
      /^gen_ai.execute_tool \(span type\).*gen_ai.tool.name: required.*History:/s,
    );
  });

  it("suggests a name", async () => {
    expect(await spanwright(["explain", "gen_ai.tool.nmae"])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('"gen_ai.tool.name"'),
    });
  });
});
