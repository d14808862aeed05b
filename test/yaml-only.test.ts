// Adding a version or a dialect touches no code.
import { appendFileSync, cpSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { generate } from "#generator";
import { loadRegistry } from "#registry";
import { createTelemetry } from "#runtime";
import { faults, onGenAi } from "../packages/registry/test/support.js";
import { chat, convert, span } from "../packages/shims/test/support.js";
import { loadAcmeDialect } from "./support/acme-dialect.js";
import { root, scratch } from "./support/paths.js";
import { startSdk } from "./support/sdk.js";

test("a version after the newest is written and converted, and leaves pinned output as it was", async () => {
  const project = scratch();
  const folder = join(project, "gen-ai");
  cpSync(join(root, "schema/gen-ai"), folder, { recursive: true });
  symlinkSync(join(root, "node_modules"), join(project, "node_modules"));
  const added = `
    writable: true
  - version: "1.0.0"
    changes: [{ map_values: gen_ai.output.type, values: { spoken: speech } }]\n`;
  appendFileSync(join(folder, "versions.yaml"), added);
  const conventions = await loadRegistry(folder);
  await generate(conventions, { out: join(project, "generated"), targets: ["typescript"] });
  const code = await import(join(project, "generated/index.ts"));

  // The runtime's own list of GenAI's versions is generated too, but only in the checkout.
  const regenerated = { ...code.conventions, writable: ["gen-ai@1.0.0"] };
  const inputMessages = [{ role: "user", parts: [{ type: "text", content: "Hi" }] }];
  const written = ["1.41", "0.1.0", "1.0.0"].map((semconv) => {
    const sdk = startSdk();
    const t = createTelemetry({ ...sdk.providers, conventions: regenerated, semconv, captureContent: true });
    code.chat.start(t, { providerName: "openai", outputType: "speech", inputMessages }).end();
    return [sdk.spans()[0].attributes["gen_ai.output.type"], code.genAiClientInferenceUsageInputTokens.defined(t)];
  });
  expect(written).toEqual([
    ["spoken", false],
    ["spoken", true],
    ["speech", true],
  ]);
  const { fields } = (await import(join(project, "generated/tables.ts"))).genAiClientInferenceSpanTable;
  const { versions } = fields.find(({ key }) => key === "gen_ai.input.messages");
  expect(Object.keys(versions).filter((label) => versions[label].json === "text")).toEqual([
    "gen-ai@1.36",
    "gen-ai@1.41",
  ]);
  const converted = convert(chat({ "gen_ai.output.type": "spoken" }), "1.0.0", { conventions });
  expect(converted.attributes["gen_ai.output.type"]).toBe("speech");
});

test("a user's dialect converts as a built-in one does", async () => {
  const own = { "sdk.vendor": "ACME.chat", "sdk.in": "10", "sdk.out": 5, "sdk.cached": 4, "sdk.thought": 2 };
  const conventions = await loadAcmeDialect();
  const converted = (more) =>
    convert(span({ "sdk.step": "ask", ...own, ...more }, { name: "ask large" }), "1.41", { conventions }).attributes;
  expect(converted({ "sdk.wait_ms": 250 })).toEqual({
    "gen_ai.operation.name": "chat",
    "gen_ai.provider.name": "acme_ai",
    "gen_ai.request.model": "large",
    "gen_ai.response.time_to_first_chunk": 0.25,
    "gen_ai.usage.input_tokens": 14,
    "gen_ai.usage.output_tokens": 7,
    "gen_ai.usage.cache_read.input_tokens": 4,
    "gen_ai.usage.reasoning.output_tokens": 2,
    "sdk.wait_ms": 250,
  });
  expect(converted({ "sdk.total": 17 })).toMatchObject({
    "gen_ai.usage.input_tokens": 10,
    "gen_ai.usage.output_tokens": 7,
  });
});

test.each([
  [{ changes: [{ convert: "finsh_reasons" }] }, 'Did you mean "finish_reasons"?'],
  [{ changes: [{ convert: "alias_keys", options: { kyes: {} } }] }, 'Did you mean "keys"?'],
  [{ changes: [{ convert: "fill", options: { "a.b": { take: true } } }] }, "Write one of"],
  [{ deviations: [{ rule: "missing-atribute", note: "n" }] }, 'Did you mean "missing-attribute"?'],
])("%j is a fault at load", async (part, advice) => {
  const dialect = { name: "d", brief: "b", base: "gen-ai@1.41", match: { present: "d" }, ...part };
  const found = await faults({ ...onGenAi, "dialects.yaml": { dialects: [dialect] } });
  expect(found.map(({ message }) => message)).toEqual([expect.stringContaining(advice)]);
});
