import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { loadRegistry } from "#registry";
import { AWKWARD_KEY, loadAwkwardRegistry } from "../../test/support/awkward-registry.js";
import { hasShared, shared } from "../../test/support/paths.js";
import { emit } from "../src/targets/otel-schema.js";

const files = emit(await loadRegistry("gen-ai"));
const textOf = (version) => files.find(({ path }) => path === `otel-schema/gen-ai-${version}.yaml`).text;

function renames(text) {
  return Object.entries(parse(text).versions).flatMap(([version, sections]) =>
    Object.values(sections ?? {})
      .flatMap(({ changes }) => changes)
      .flatMap((change) => Object.entries(change.rename_attributes?.attribute_map ?? {}))
      .map(([from, to]) => `${version} ${from} ${to}`),
  );
}

test("each version gets a file, whose URL ends in that version", () => {
  expect(files.map(({ path }) => path)).toEqual([
    ...Array.from({ length: 16 }, (_, at) => `otel-schema/gen-ai-1.${26 + at}.0.yaml`),
    "otel-schema/gen-ai-0.1.0-dev.yaml",
  ]);
  for (const { text } of files) {
    const { file_format, schema_url, versions } = parse(text);
    expect([file_format, schema_url.split("/").at(-1)]).toEqual(["1.1.0", Object.keys(versions)[0]]);
  }
});

test.skipIf(!hasShared)("the renames are those of upstream's own schema file", () => {
  const upstream = renames(readFileSync(shared("upstream/semconv/v1.44.0/schemas/1.44.0"), "utf8"));
  expect(renames(textOf("1.41.0")).sort()).toEqual(
    upstream.filter((line) => / (gen_ai\.|az\.namespace)/.test(line)).sort(),
  );
});

test("a rename that holds on some spans only is named as left out, and not applied to all", () => {
  expect(textOf("0.1.0-dev")).toMatch(/^# - 0\.1\.0: The attribute gen_ai\.workflow\.name becomes/m);
  expect(renames(textOf("0.1.0-dev")).join()).not.toContain("workflow");
});

test("a user's renames of keys and events are written, and their text stays text", async () => {
  expect(parse(emit(await loadAwkwardRegistry()).at(-1).text)).toEqual({
    file_format: "1.1.0",
    schema_url: "https://acme.example/schemas/2.0.0",
    versions: {
      "1.0.0": {},
      "2.0.0": {
        all: { changes: [{ rename_attributes: { attribute_map: { "acme.plain": AWKWARD_KEY } } }] },
        span_events: {
          changes: [
            { rename_events: { name_map: { "acme.ok": "acme.approved" } } },
            { rename_attributes: { attribute_map: { "acme.a_b": "acme.a.b" }, apply_to_events: ["acme.approved"] } },
          ],
        },
      },
    },
  });
});
