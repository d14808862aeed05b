import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, it } from "vitest";
import * as generated from "#conventions";
import { fromSdkSpan, toOtlpLine } from "#records/core";
import { createTelemetry } from "#runtime";
import { migrateFiles } from "#shims/migrate";
import { spanwright } from "./support/cli.js";
import { scratch } from "./support/paths.js";
import { writeFiles } from "./support/registry.js";
import { startSdk } from "./support/sdk.js";

const { conventions, ...builders } = generated;
const { model } = conventions;
const attributes = new Map(model.attributes.map((attribute) => [attribute.id, attribute]));
const word = fc.constantFrom("alpha", "beta gamma", "é😀", "-32601");
const messages = fc.array(
  word.map((content) => ({ role: "assistant", parts: [{ type: "text", content }] })),
  { minLength: 1, maxLength: 2 },
);

function arbitraryFor({ id, type, members }, reshapesMessages) {
  if (/put\.messages$/.test(id)) return reshapesMessages ? fc.constant(undefined) : messages;
  if (id.endsWith("finish_reasons"))
    return fc.array(fc.constantFrom("stop", "tool_call", "tool_calls"), { maxLength: 2 });
  if (members) return fc.oneof({ weight: 9, arbitrary: fc.constantFrom(...members.map(({ value }) => value)) }, word);
  const scalars = { string: word, int: fc.nat(50), double: fc.constantFrom(0.5, 2.25), boolean: fc.boolean() };
  if (type === "any") return fc.constant([{ type: "text", name: "f", content: "x" }]);
  return type.endsWith("[]") ? fc.array(scalars[type.slice(0, -2)], { maxLength: 2 }) : scalars[type];
}

/** Any builder, with any of its fields, some given at the start and some later. */
function calls(reshapesMessages) {
  const each = model.spans.flatMap((span) =>
    span.builders.map(({ name, fixed }) => {
      const uses = span.attributes.filter(({ key }) => !(key in fixed));
      const field = ({ key }) => attributes.get(key).field;
      const values = Object.fromEntries(
        uses.map((use) => [field(use), arbitraryFor(attributes.get(use.key), reshapesMessages)]),
      );
      const requiredKeys = uses
        .filter(({ key, level }) => level === "required" || span.match?.present?.includes(key))
        .map(field);
      return fc.record({
        name: fc.constant(name),
        first: fc.record(values, { requiredKeys }),
        later: fc.record(values, { requiredKeys: [] }),
        fails: fc.boolean(),
      });
    }),
  );
  return each.flatMap((arbitrary) => fc.sample(arbitrary, { numRuns: 40, seed: 7 }));
}

function write(semconv, made) {
  const sdk = startSdk();
  const t = createTelemetry({ ...sdk.providers, semconv, captureContent: true });
  for (const { name, first, later, fails } of made) {
    builders[name].run(t, first, (span) => {
      span.set(later);
      if (fails) span.fail("broken", { type: "Broken" });
    });
  }
  return sdk
    .spans()
    .map((span) => `${toOtlpLine([fromSdkSpan(span)])}\n`)
    .join("");
}

function essentials(line) {
  const [{ schemaUrl, spans }] = JSON.parse(line).resourceSpans[0].scopeSpans;
  const { name, kind, status, attributes } = spans[0];
  // JavaScript cannot tell a whole double from an integer.
  const plain = ({ intValue, doubleValue, ...other }) => Number(intValue ?? doubleValue ?? Number.NaN) + 1 || other;
  return {
    schemaUrl,
    name,
    kind,
    status,
    attributes: Object.fromEntries(attributes.map(({ key, value }) => [key, plain(value)])),
  };
}

it.each(["1.36", "1.41", "ag2-python"])("a builder at %s writes what migrate makes of its newest span", async (to) => {
  // Reshaping messages for AG2 is left to the middleware.
  const made = calls(to === "ag2-python");
  const output = join(scratch(), "migrated.jsonl");
  await migrateFiles([join(writeFiles({ "newest.jsonl": write("0.1.0", made) }), "newest.jsonl")], { to, output });

  const migrated = readFileSync(output, "utf8").trim().split("\n");
  const written = write(to, made).trim().split("\n");
  expect(migrated).toHaveLength(made.length);
  for (const [index, call] of made.entries()) {
    expect(essentials(written[index]), JSON.stringify(call)).toEqual(essentials(migrated[index]));
  }
});

it("counts cached tokens once in ag2-python, whatever the provider is called", async () => {
  const sdk = startSdk();
  const t = createTelemetry({ ...sdk.providers, semconv: "ag2-python" });
  const usage = { usageInputTokens: 1000, usageCacheReadInputTokens: 800, usageOutputTokens: 5 };
  const providers = ["amazon-bedrock", "aws.bedrock", "anthropic", "openai"];
  for (const providerName of providers)
    builders.chat.run(t, { providerName, requestModel: providerName, ...usage }, () => {});
  const cwd = writeFiles({ "spans.jsonl": `${toOtlpLine(sdk.spans().map((span) => fromSdkSpan(span)))}\n` });

  const { stdout } = await spanwright(["stats", "spans.jsonl", "--by", "model", "--format", "json"], { cwd });
  expect(JSON.parse(stdout).groups.map(({ tokens }) => tokens.input)).toEqual(providers.map(() => 1000));
});
