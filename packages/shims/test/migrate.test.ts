import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { spanwright } from "../../../test/support/cli.js";
import { scratch } from "../../../test/support/paths.js";
import { chat, span, stamped } from "./support.js";

const old = chat({ "gen_ai.system": "openai" });
const lines = (...records) => records.map((record) => `${JSON.stringify(record)}\n`).join("");

/** A folder with these files, and a way to run `migrate` in it. */
function folderWith(files) {
  const cwd = scratch();
  for (const [name, text] of Object.entries(files)) writeFileSync(join(cwd, name), text);
  return {
    cwd,
    read: (name) => readFileSync(join(cwd, name), "utf8"),
    migrate: (line, input) => spanwright(["migrate", ...line.split(" ")], { cwd, input }),
  };
}

const OTLP = `{"resourceSpans":[{"resource":{"attributes":[{"key":"r","value":{"doubleValue":2}}]},"scopeSpans":[{
"scope":{"name":"lib","version":"1"},"schemaUrl":"https://opentelemetry.io/schemas/1.36.0","spans":[{
"traceId":"4bf92f3577b34da6a3ce929d0e0e4736","spanId":"00f067aa0ba902b7","name":"chat m","kind":3,
"startTimeUnixNano":1767225600123456789,"endTimeUnixNano":"1767225601000000001","attributes":[
{"key":"gen_ai.system","value":{"stringValue":"openai"}},{"key":"big","value":{"intValue":9223372036854775807}},
{"key":"whole","value":{"doubleValue":1}},{"key":"raw","value":{"bytesValue":"AAE="}}]}]}]}]}`.replaceAll("\n", "");

describe("migrate", () => {
  it("reports a dialect's own keys that it left", async () => {
    const record = span({ "openinference.span.kind": "LLM", "llm.input_messages.0.message.mood": "calm" });
    const { stdout } = await folderWith({ "in.jsonl": lines(record) }).migrate("in.jsonl --to 1.41 -o out.jsonl");
    expect(stdout).toContain("llm.input_messages.* has no place in the target");
  });

  it("keeps exactly all that it does not change, also through a mirror", async () => {
    const { migrate, read } = folderWith({ "in.json": OTLP });
    await migrate("in.json --to 1.41 -o out.json");
    const [{ resource, scopeSpans }] = JSON.parse(read("out.json")).resourceSpans;
    expect(resource).toEqual({ attributes: [{ key: "r", value: { doubleValue: 2 } }] });
    expect(scopeSpans).toMatchObject([
      { scope: { name: "lib", version: "1" }, schemaUrl: "https://opentelemetry.io/schemas/1.41.0" },
    ]);
    const [{ attributes, ...fields }] = scopeSpans[0].spans;
    expect(fields).toMatchObject({ startTimeUnixNano: "1767225600123456789", endTimeUnixNano: "1767225601000000001" });
    expect(Object.fromEntries(attributes.map(({ key, value }) => [key, value]))).toEqual({
      "gen_ai.provider.name": { stringValue: "openai" },
      "spanwright.conventions": { stringValue: "gen-ai@1.41" },
      big: { intValue: "9223372036854775807" },
      whole: { doubleValue: 1 },
      raw: { bytesValue: "AAE=" },
    });

    await migrate("in.json --to 1.41 --output-format mirror -o mirror.jsonl");
    expect(read("mirror.jsonl")).toMatch(/"big": 9223372036854775807,.*"whole": 1\.0.*00\.123456789Z/);
  });

  it("reports changes, conflicts, what stays and what was never recorded", async () => {
    const records = [
      old,
      chat({ "gen_ai.system": "a", "gen_ai.provider.name": "b", "gen_ai.cost": 1 }),
      chat({}),
      span({}),
    ];
    const numbered = records.map((record, index) => ({ ...record, span_id: `${index + 1}`.repeat(16) }));
    const { migrate } = folderWith({ "in.jsonl": lines(...numbered) });
    const { status, stdout } = await migrate("in.jsonl --to 1.41 -o out.jsonl --format json");
    expect(status).toBe(0);
    expect(JSON.parse(stdout)).toMatchObject({
      format: "mirror",
      spans: 4,
      changedSpans: 3,
      otherSpans: 1,
      changes: [{ description: "gen_ai.system → gen_ai.provider.name", count: 1 }],
      conflicts: [{ description: expect.stringContaining("gen_ai.system disagrees"), count: 1 }],
      unconverted: [{ description: expect.stringContaining("gen_ai.cost"), count: 1 }],
      missing: [{ description: "gen_ai.provider.name on gen_ai.client.inference", count: 1 }],
    });
  });

  it("names the operation as missing from a span of 1.26", async () => {
    const { migrate } = folderWith({
      "in.jsonl": lines(span({ "gen_ai.system": "openai", "gen_ai.usage.prompt_tokens": 1 })),
    });
    expect((await migrate("in.jsonl --to 1.41 -o out.jsonl")).stdout).toMatch(/Missing.*\n +1 +gen_ai.operation.name/);
  });

  it("rewrites a file in place, and works in a pipe", async () => {
    const { migrate, read } = folderWith({ "in.jsonl": lines(old) });
    const piped = await migrate("- --to 1.41 -o -", lines(old));
    await migrate("in.jsonl --to 1.41 -o in.jsonl");
    expect(JSON.parse(read("in.jsonl")).attributes["gen_ai.provider.name"]).toBe("openai");
    expect(piped).toMatchObject({ stdout: read("in.jsonl"), stderr: expect.stringContaining("Wrote 1 span") });
  });

  it.each(["", " --keep-old", " --strip-content", " --from ag2-python"])(
    "changes nothing the second time%s",
    async (flag) => {
      const usage = { "gen_ai.usage.input_tokens": 500, "gen_ai.usage.cache_read_input_tokens": 100 };
      const messages = { "gen_ai.input.messages": '[{"role": "user", "content": "hi"}]' };
      const record = chat({ "ag2.span.type": "llm", "gen_ai.provider.name": "bedrock", ...usage, ...messages });
      const { migrate } = folderWith({});
      const once = (await migrate(`- --to 0.1.0 -o -${flag}`, lines(record))).stdout;
      expect(JSON.parse(once).attributes["gen_ai.usage.input_tokens"]).toBe(600);
      expect((await migrate(`- --to 0.1.0 -o -${flag}`, once)).stdout).toBe(once);
    },
  );

  it("keeps an unknown registry's part of the stamp", async () => {
    const { stdout } = await folderWith({}).migrate("- --to 1.41 -o -", lines(stamped(old, "gen-ai@1.36,acme@2.0.0")));
    expect(JSON.parse(stdout).attributes["spanwright.conventions"]).toBe("gen-ai@1.41,acme@2.0.0");
  });

  it("writes OTLP when only some inputs are mirrors", async () => {
    const { migrate, read } = folderWith({ "a.jsonl": lines({ ...old, span_id: "1".repeat(16) }), "b.json": OTLP });
    expect((await migrate("a.jsonl b.json --to 1.41 -o out.jsonl")).stdout).toContain("Wrote 2 spans");
    expect(read("out.jsonl")).toMatch(/^(\{"resourceSpans".*\n){2}$/);
  });

  it.each([
    ["a broken line", `${lines(old)}{"attributes": {\n`, "1.41", /in.jsonl:2: .*--skip-broken/s],
    ["an unknown version", lines(old), "1.99", /Unknown convention version "1.99"/],
    ["a read-only dialect", lines(old), "vercel-ai", /read but not written/],
    ["a stamp from the future", lines(stamped(old, "gen-ai@0.9.0")), "1.41", /in.jsonl:1: .*gen-ai@0.9.0/],
    ["no spans", "\n", "1.41", /no spans/],
  ])("refuses %s, and leaves the input that it was to replace", async (_, text, to, message) => {
    const { migrate, read, cwd } = folderWith({ "in.jsonl": text });
    const { status, stderr } = await migrate(`in.jsonl --to ${to} -o in.jsonl`);
    expect([status, read("in.jsonl"), readdirSync(cwd)]).toEqual([2, text, ["in.jsonl"]]);
    expect(stderr).toMatch(message);
  });

  it("leaves out a broken line only when told to, and says so", async () => {
    const { migrate, cwd } = folderWith({ "in.jsonl": `${lines(old)}{"attributes": {\n` });
    expect((await migrate("in.jsonl --to 1.41 --skip-broken -o out.jsonl")).stdout).toMatch(
      /Broken lines.*\n +in.jsonl:2/,
    );
    expect(existsSync(join(cwd, "out.jsonl"))).toBe(true);
  });
});
