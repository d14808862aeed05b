import { readFileSync } from "node:fs";
import { join } from "node:path";
import { inspect } from "node:util";
import { describe, expect, it } from "vitest";
import { computeStats, loadTree, treeAsJson, treeAsText, writeView } from "#inspect";
import { readRecords } from "#records";
import { migrateFiles } from "#shims/migrate";
import { validateFiles } from "#validate";
import { allRecordings, scratch } from "./support/paths.js";

const MARKER = /SECRET[-_]|CANARY_|MARK-|PRIVATE-/;
const CONTENT_RULES = ["forbidden-content", "undeclared-text", "sensitive-text", "unknown-registry"];
const SPAN_FILE =
  /^cases.strip|\.(otlp\.jsonl|mirror\.jsonl|otlp-base64\.json|console\.txt|collector\.(jsonl|pb)|jaeger[\w-]*\.json)$/;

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

describe("every span file of the corpus", () => {
  it.each(files)("%s gives away no marker", async (_, input) => {
    const [stripped, page] = [join(scratch(), "stripped.jsonl"), join(scratch(), "run.html")];

    const findings = await contentFindings(input);
    expect(JSON.stringify(findings)).not.toMatch(MARKER);
    if (await holdsMarker(input)) expect(findings.map(({ level }) => level)).toContain("error");

    const run = await loadTree([input]);
    expect([...treeAsText(run), ...treeAsJson(run)].join("")).not.toMatch(MARKER);
    await writeView([input], page, { forbidContent: true });
    expect(readFileSync(page, "utf8")).not.toMatch(MARKER);

    await migrateFiles([input], { to: "0.1.0", stripContent: true, output: stripped });
    expect(await holdsMarker(stripped)).toBe(false);
    expect(await contentFindings(stripped)).toEqual([]);
    expect((await computeStats([stripped])).tokens).toEqual((await computeStats([input])).tokens);
  });
});
