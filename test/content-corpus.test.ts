import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { inspect } from "node:util";
import { expect, it } from "vitest";
import { computeStats, loadTree, treeAsJson, treeAsText, writeView } from "#inspect";
import { readRecords } from "#records";
import { migrateFiles } from "#shims/migrate";
import { validateFiles } from "#validate";
import { allRecordings, scratch } from "./support/paths.js";

const MARKER = /SECRET[-_]|CANARY_|MARK-|PRIVATE-/;
const CONTENT_RULES = ["forbidden-content", "undeclared-text", "sensitive-text", "unknown-registry"];
const SPAN_FILE =
  /^cases.strip|\.(otlp\.jsonl|mirror\.jsonl|otlp-base64\.json|console\.txt|collector\.[\w.-]+|jaeger[\w-]*\.json)$/;

const files = allRecordings.filter(([name]) => SPAN_FILE.test(name));

/** The records, not the bytes, in which a marker could hide behind an escape. */
async function holdsMarker(path) {
  for await (const record of readRecords([path])) {
    if (MARKER.test(inspect(record, { depth: null, maxStringLength: null, maxArrayLength: null }))) return true;
  }
  return false;
}

async function contentFindings(path) {
  const { findings } = await validateFiles([path], { forbidContent: true });
  return findings.filter(({ code }) => CONTENT_RULES.includes(code));
}

async function expectNoLeak(input) {
  const [stripped, page] = [join(scratch(), "stripped.jsonl"), join(scratch(), "run.html")];

  const findings = await contentFindings(input);
  expect(JSON.stringify(findings)).not.toMatch(MARKER);
  if (await holdsMarker(input)) expect(findings.map(({ level }) => level)).toContain("error");

  const run = await loadTree([input]);
  expect([...treeAsText(run), ...treeAsJson(run)].join("")).not.toMatch(MARKER);
  await writeView([input], page, { forbidContent: true });
  expect(readFileSync(page, "utf8")).not.toMatch(MARKER);

  const report = await migrateFiles([input], { to: "0.1.0", stripContent: true, output: stripped });
  expect(JSON.stringify(report)).not.toMatch(MARKER);
  expect(await holdsMarker(stripped)).toBe(false);
  expect(await contentFindings(stripped)).toEqual([]);
  expect((await computeStats([stripped])).tokens).toEqual((await computeStats([input])).tokens);
}

it.each(files)("%s of the corpus gives away no marker", (_, input) => expectNoLeak(input));

it("gives away no prompt that stands where a name should, also after conversion has copied it", async () => {
  const prompt = "Where is order SECRET-1?";
  const spans = [
    [prompt, {}],
    [prompt, { "langfuse.observation.type": "agent" }],
    [prompt, { "langfuse.observation.type": "tool" }],
    [`${prompt}.run`, { "openinference.span.kind": "AGENT" }],
    [`${prompt}.agent`, { "traceloop.span.kind": "agent", "traceloop.entity.name": prompt }],
    ["chat", { "gen_ai.operation.name": "chat", [`gen_ai.score.${prompt}`]: 1, [prompt]: "yes" }],
  ].map(([name, attributes], at) => ({
    traceId: "a".repeat(32),
    spanId: String(at + 1).repeat(16),
    name,
    startTimeUnixNano: "1700000000000000000",
    endTimeUnixNano: "1700000001000000000",
    attributes: Object.entries(attributes).map(([key, value]) => ({
      key,
      value: typeof value === "string" ? { stringValue: value } : { intValue: value },
    })),
  }));
  const input = join(scratch(), "names.jsonl");
  writeFileSync(input, JSON.stringify({ resourceSpans: [{ scopeSpans: [{ spans }] }] }));
  await expectNoLeak(input);
});
