import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { readRecords } from "#records";
import { migrateFiles } from "#shims/migrate";
import { validateFiles } from "#validate";
import { recording, scratch } from "./support/paths.js";

const recordings = (folder, pattern) =>
  readdirSync(recording(folder))
    .filter((name) => pattern.test(name))
    .map((name) => `${folder}/${name}`);

const files = [
  ...recordings("ag2", /\.otlp\.jsonl$/),
  ...recordings("js-frameworks", /^(vercel|openinference|traceloop).*\.otlp\.jsonl$/),
];

const errorsIn = ({ findings }) => findings.filter(({ level }) => level === "error");

async function total(file, key, counts) {
  let sum = 0;
  for await (const { record } of readRecords([file])) if (counts(record.attributes)) sum += record.attributes[key] ?? 0;
  return sum;
}

describe("real recordings", () => {
  it.each(files)("%s validates as it is, and as each version that it is migrated to", async (file) => {
    const input = recording(file);
    const [once, twice] = ["once", "twice"].map((name) => join(scratch(), name));
    expect(errorsIn(await validateFiles([input]))).toEqual([]);

    for (const to of ["1.36", "1.41", "0.1.0"]) {
      const { missing, conflicts } = await migrateFiles([input], { to, output: once });
      const isNamed = ({ code, attribute }) =>
        code === "missing-attribute" && missing.some(({ description }) => description.startsWith(`${attribute} on`));
      expect(errorsIn(await validateFiles([once], { semconv: to })).filter((error) => !isNamed(error))).toEqual([]);
      expect(conflicts).toEqual([]);

      expect(await migrateFiles([once], { to, output: twice })).toMatchObject({ changedSpans: 0, changes: [] });
      expect(readFileSync(twice, "utf8")).toBe(readFileSync(once, "utf8"));
    }
  });

  it.each(files)("%s has no content left after stripping", async (file) => {
    const output = join(scratch(), "out");
    await migrateFiles([recording(file)], { to: "0.1.0", keepOld: true, stripContent: true, output });
    expect(readFileSync(output, "utf8")).not.toMatch(/CANARY|MARK-/);
    const { findings } = await validateFiles([output], { forbidContent: true });
    expect(findings.filter(({ code }) => code === "forbidden-content")).toEqual([]);
  });

  it("counts the cache once in AG2's calls and usage spans, and as AG2 did on the way back", async () => {
    const output = join(scratch(), "out");
    const inputTokens = (type) =>
      total(output, "gen_ai.usage.input_tokens", (values) => values["ag2.span.type"] === type);
    await migrateFiles([recording("ag2/providers.otlp.jsonl")], { to: "1.36", output });
    for (const [to, expected] of [
      ["0.1.0", 11028],
      ["1.41", 11028],
      ["ag2-python", 2728],
      ["1.41", 11028],
    ]) {
      await migrateFiles([output], { to, output });
      expect([await inputTokens("llm"), await inputTokens("usage")]).toEqual([expected, expected]);
    }
  });
});
