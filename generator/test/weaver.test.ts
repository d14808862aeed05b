import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Ajv2020 } from "ajv/dist/2020.js";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { SIGNAL_SECTIONS } from "#model";
import { loadRegistry } from "#registry";
import { loadAwkwardRegistry } from "../../test/support/awkward-registry.js";
import { hasShared, shared } from "../../test/support/paths.js";
import { writeFiles } from "../../test/support/registry.js";
import { emit } from "../src/targets/weaver.js";

/** What Weaver's format can hold. */
function essence(model) {
  const entry = ({ id, registry, brief, note, stability }) => ({ id, registry, brief, note, stability });
  const use = ({ key, level, condition, brief }) => ({ key, level, condition, brief });
  return {
    attributes: model.attributes.map((attribute) => {
      const { type, template, members } = attribute;
      return { ...entry(attribute), type, template, values: members?.map(({ value }) => value) };
    }),
    signals: SIGNAL_SECTIONS.flatMap((section) =>
      model[section].map((signal) => ({
        ...entry(signal),
        form: [signal.kinds?.[0], signal.instrument, signal.unit],
        attributes: signal.attributes.map(use),
      })),
    ),
  };
}

function loadBack(conventions) {
  const folder = writeFiles(Object.fromEntries(emit(conventions).map(({ path, text }) => [path, text])));
  return loadRegistry(join(folder, "weaver", conventions.registries.at(-1).name));
}

test("our registries load back with the same definitions", async () => {
  const conventions = await loadRegistry("ag2");
  expect(essence((await loadBack(conventions)).model)).toEqual(essence(conventions.model));
});

test("awkward text loads back as it was, and an amendment as a refinement", async () => {
  const conventions = await loadAwkwardRegistry();
  const [original, loaded] = [conventions, await loadBack(conventions)].map(({ model }) => essence(model));
  expect(loaded.attributes).toEqual(original.attributes);
  expect(loaded.signals).toEqual(
    expect.arrayContaining(original.signals.filter(({ registry }) => registry === "acme")),
  );
  expect(loaded.signals.find(({ id }) => id === "acme.gen_ai.client.inference").attributes).toEqual(
    original.signals.find(({ id }) => id === "gen_ai.client.inference").attributes,
  );
});

test("each signal states its requirement level", async () => {
  const [, { text }] = emit(await loadRegistry("gen-ai"));
  const signals = SIGNAL_SECTIONS.flatMap((section) => parse(text)[section]);
  expect(new Set(signals.map((signal) => signal.requirement_level))).toEqual(new Set(["recommended"]));
});

describe.skipIf(!hasShared)("under Weaver's JSON schemas", () => {
  const compile = (name, adjust = (schema) => schema) =>
    new Ajv2020({ strict: false, validateFormats: false }).compile(
      adjust(JSON.parse(readFileSync(shared("upstream/weaver/v0.25.1", name), "utf8"))),
    );
  // The schema describes the inside of Weaver's URL type. Weaver itself reads only a string, as upstream's manifests have.
  const withTextUrls = (schema) => ({ ...schema, $defs: { ...schema.$defs, SchemaUrl: { type: "string" } } });

  test.each([
    ["ours and a user's", loadAwkwardRegistry],
    ["all of upstream's core", () => loadRegistry(shared("upstream/semconv/v1.41.1/model"))],
  ])("%s are valid", async (_, load) => {
    const [definitions, manifest] = [
      compile("semconv.schema.v2.json"),
      compile("definition-manifest.v2.json", withTextUrls),
    ];
    for (const { path, text } of emit(await load())) {
      const validate = path.endsWith("manifest.yaml") ? manifest : definitions;
      validate(parse(text));
      expect(validate.errors, path).toBeNull();
    }
  });
});
