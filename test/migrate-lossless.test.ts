import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { conventions } from "#conventions/data";
import { readRecords, toOtlpLine } from "#records";
import { migrateFiles } from "#shims/migrate";
import { awkwardSpans, sourcesOf } from "./support/awkward-spans.js";
import { lostText } from "./support/lost-text.js";
import { allRecordings, hasShared, scratch, shared } from "./support/paths.js";

const WRITABLE = ["1.36", "1.41", "0.1.0", "ag2-python"];

async function spansIn(path) {
  const spans = [];
  for await (const { record } of readRecords([path])) spans.push(record);
  return spans;
}

async function expectNothingLost(input) {
  const output = join(scratch(), "out.jsonl");
  const before = await spansIn(input);
  expect(before.length).toBeGreaterThan(0);
  for (const to of WRITABLE) {
    const { changes, conflicts, unconverted } = await migrateFiles([input], { to, output });
    const report = [...changes, ...conflicts, ...unconverted].map(({ description }) => description);
    const after = await spansIn(output);
    expect(after.map(({ span_id }) => span_id)).toEqual(before.map(({ span_id }) => span_id));
    const lost = before.flatMap((span, at) =>
      lostText(span, after[at], report).map((text) => `${span.span_id} ${text}`),
    );
    expect(lost, `to ${to}`).toEqual([]);
  }
}

describe("each piece of text in the input is in the output, or the report names it", () => {
  // The look-alike is another tool's JSON, which is refused.
  const recordings = allRecordings.filter(([name]) => !/\.(logs|metrics|callbacks)\.|zst|lookalike/.test(name));

  it.each(recordings)("in %s", (_, path) => expectNothingLost(path));

  it.each(sourcesOf(conventions))("in generated spans of %s", async (source) => {
    const input = join(scratch(), "in.jsonl");
    const seed = sourcesOf(conventions).indexOf(source);
    writeFileSync(input, toOtlpLine(awkwardSpans(source, source.includes("@") ? 25 : 100, seed)));
    await expectNothingLost(input);
  });
});

describe.skipIf(!hasShared)("to 1.41", () => {
  async function migrated(name) {
    const output = join(scratch(), "out.jsonl");
    await migrateFiles([shared("corpus/frameworks", `${name}.otlp.jsonl`)], { to: "1.41", output });
    return spansIn(output);
  }

  it("Strands' answers, tool calls and results are in the messages", async () => {
    const spans = await migrated("strands");
    expect(spans.flatMap(({ events }) => events.map(({ name }) => name))).toEqual(["exception"]);
    const kinds = new Set();
    for (const { attributes } of spans) {
      for (const side of ["input", "output"]) {
        for (const { role, parts } of JSON.parse(attributes[`gen_ai.${side}.messages`] ?? "[]")) {
          expect(JSON.stringify(parts)).toContain("SECRET-7731");
          if (attributes["gen_ai.operation.name"] === "chat") kinds.add(`${side} ${role} ${parts[0].type}`);
        }
      }
    }
    expect([...kinds].sort()).toEqual([
      ...["input assistant tool_call", "input system text", "input tool tool_call_response", "input user text"],
      ...["output assistant text", "output assistant tool_call"],
    ]);
  });

  it("LiteLLM's finish reasons are a list, and its streaming flag a boolean", async () => {
    const calls = (await migrated("litellm")).filter(({ name }) => name.startsWith("chat"));
    const valuesOf = (key) => new Set(calls.map(({ attributes }) => JSON.stringify(attributes[key])));
    expect(valuesOf("gen_ai.response.finish_reasons")).toEqual(new Set(['["stop"]', '["tool_call"]']));
    expect(valuesOf("gen_ai.request.stream")).toEqual(new Set(["false", "true"]));
  });

  it.each([
    ["smolagents", ["invoke_agent writer", "invoke_agent triage"]],
    ["crewai", ["invoke_agent triage"]],
  ])("%s's agents keep their names", async (name, expected) => {
    const agents = (await migrated(name)).filter(({ attributes }) => attributes["gen_ai.agent.name"]);
    expect(agents.map((span) => span.name)).toEqual(expected);
  });
});
