import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { conventions } from "#conventions/data";
import { toOtlpLine } from "#records/core";
import { awkwardSpans, sourcesOf } from "./support/awkward-spans.js";
import { bin, run, spanwright } from "./support/cli.js";
import { allRecordings } from "./support/paths.js";
import { recordsIn } from "./support/records.js";

const folder = mkdtempSync(join(tmpdir(), "uncached-"));
afterAll(() => rmSync(folder, { recursive: true }));

const spans = sourcesOf(conventions).flatMap((source, seed) => awkwardSpans(source, 1, seed));
for (const [name, path] of allRecordings)
  if (/^(?!cases).*\.otlp\.jsonl$/.test(name)) spans.push(...(await recordsIn(path)));
const eachWithNewShape = spans.map((span, id) => ({
  ...span,
  trace_id: `0123${span.trace_id.slice(4)}`,
  attributes: { [`id.${id}`]: id, ...span.attributes },
}));
const input = join(folder, "spans.jsonl");
writeFileSync(input, [...spans, ...eachWithNewShape].map((span) => `${toOtlpLine([span])}\n`).join(""));

const forgetShapes = new URL("support/forget-shapes.js", import.meta.url).href;

/** A slow machine also prints progress. */
const outputOf = ({ stderr, ...rest }) => ({ ...rest, stderr: stderr.replace(/^(Read .*|\d+ decisions)\n/gm, "") });

test.each(["validate", "stats --by type,agent,model", "migrate --to 0.1.0 -o -"])(
  "%s gives the same whole output when nothing is remembered of a shape",
  async (command) => {
    const args = [...command.split(" "), input, "--format", "json"];
    const [usual, uncached] = await Promise.all([
      spanwright(args),
      run(process.execPath, ["--import", forgetShapes, bin, ...args]),
    ]);
    expect(Number(/(\d+) decisions/.exec(uncached.stderr)[1])).toBeGreaterThan(spans.length);
    expect(usual.status).toBeLessThan(2);
    expect(outputOf(uncached)).toEqual(outputOf(usual));
  },
);
