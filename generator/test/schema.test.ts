import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { Ajv2020 } from "ajv/dist/2020.js";
import { describe, expect, it } from "vitest";
import { conventions } from "#conventions/data";
import { recordSchema } from "#model/record-schema";
import { loadRegistry } from "#registry";
import { channel, chat, event, http, link, tool } from "../../packages/validate/test/fixtures.js";
import { succeed } from "../../test/support/cli.js";
import { recording, root } from "../../test/support/paths.js";
import { attribute, manifest, required, span, writeFiles } from "../../test/support/registry.js";
import { emit } from "../dist/targets/schema/index.js";

const compileStrictly = (schema) => new Ajv2020({ strict: true }).compile(schema);

describe("the built-in record schema", () => {
  const validate = compileStrictly(recordSchema(conventions.model));

  it.each([
    [true, "a chat", chat({ "gen_ai.input.messages": "[]" })],
    [true, "another library's span", http({ "server.port": "80" })],
    [false, "a bad id", http({}, { span_id: "0".repeat(16) })],
    [false, "a missing field", http({}, { links: undefined })],
    [false, "a missing attribute", tool({ "gen_ai.tool.name": undefined })],
    [false, "a failure without an error type", tool({}, { status: "ERROR" })],
    [false, "an event without its attribute", channel({}, { events: [event("expectation.a")] })],
  ])("says %s of %s", (verdict, _, record) => {
    expect(validate(record)).toBe(verdict);
  });

  it("accepts Python AG2's mirrors", () => {
    const lines = ["hub-faults", "hub-limits", "tasks", "identity"].flatMap((name) =>
      readFileSync(recording("ag2", `${name}.mirror.jsonl`), "utf8")
        .trim()
        .split("\n"),
    );
    expect(lines.filter((line) => !validate(JSON.parse(line)))).toEqual([]);
  });
});

it("writes types and import-free validators that compile and work, from awkward text", async () => {
  const brief = 'Ends */ process.exit(3); /* `code` "quoted" naïve\n{';
  const keys = ["constructor", 'acme.a/b~"c"', "acme.größe"];
  const lines = {
    $defs: { line: { type: "string", minLength: 2, format: "uri" } },
    type: "array",
    uniqueItems: true,
    items: { $ref: "#/$defs/line" },
  };
  const definitions = {
    file_format: "definition/2",
    attributes: [
      ...keys.map((key) => attribute(key, { brief })),
      attribute("acme.lines", { type: "any", json_schema: lines }),
      attribute("acme.header", { type: "template[string]" }),
    ],
    spans: [
      span("acme.class", {
        brief,
        name: "refund (all)",
        links: [{ name: "cause", requirement_level: "required" }],
        attributes: [...keys.map(required), required("acme.header"), { ref: "acme.lines" }],
      }),
    ],
  };
  const files = await emit(await loadRegistry(writeFiles({ "manifest.yaml": manifest(), "acme.yaml": definitions })));
  const folder = writeFiles({
    ...Object.fromEntries(files.map(({ path, text }) => [path, text])),
    "package.json": '{ "type": "module" }',
    "use.ts": `import type { AcmeClassRecord } from "./records.js";
      export const size = (record: AcmeClassRecord): string => record.attributes["acme.größe"];`,
    "tsconfig.json": JSON.stringify({ compilerOptions: { strict: true, module: "nodenext", types: [] } }),
  });
  await succeed(join(root, "node_modules/.bin/tsc"), ["-p", folder]);

  const { validateRecord } = await import(pathToFileURL(join(folder, "validators.js")).href);
  const fromSchema = compileStrictly(JSON.parse(readFileSync(join(folder, "record.schema.json"), "utf8")));
  const refund = (changes, links = [link(undefined, 2)]) =>
    http({ ...Object.fromEntries(keys.map((key) => [key, "x"])), ...changes }, { name: "refund (all)", links });
  const records = [
    refund({ "acme.lines": ["ab"] }),
    refund({ constructor: undefined }),
    refund({ "acme.lines": ["ab", "ab"] }),
    refund({ "acme.lines": ["a"] }),
    refund({}, []),
  ];
  expect(records.map((record) => validateRecord(record))).toEqual([true, false, false, false, false]);
  expect(records.map((record) => fromSchema(record))).toEqual([true, false, false, false, false]);
});

it("describes the version that builders write, or the one asked for", async () => {
  const registry = await loadRegistry("gen-ai");
  const keysIn = async (semconv) => {
    const [{ text }] = await emit(registry, { semconv });
    return Object.keys(JSON.parse(text).$defs.attributes.properties);
  };

  expect(await keysIn("1.36")).toContain("gen_ai.system");
  expect(
    JSON.parse(readFileSync(join(root, "packages/conventions/src/generated/record.schema.json"), "utf8")).description,
  ).toContain("gen-ai@1.41");
});

it("tells span types apart when there are too many for one chain", async () => {
  const ids = Array.from({ length: 150 }, (_, index) => `acme.s${index}`);
  const attributes = ids.map((id) => attribute(`${id}.key`));
  const spans = ids.map((id) => span(id, { name: id, attributes: [required(`${id}.key`)] }));
  const { model } = await loadRegistry(writeFiles({ "manifest.yaml": manifest(), "a.yaml": { attributes, spans } }));
  const validate = new Ajv2020({ strict: true, allErrors: true, code: { optimize: false } }).compile(
    recordSchema(model),
  );

  for (const name of ids) {
    expect([validate(http({ [`${name}.key`]: "a" }, { name })), validate(http({}, { name }))]).toEqual([true, false]);
  }
});
