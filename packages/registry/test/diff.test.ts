import fc from "fast-check";
import { expect, it } from "vitest";
import { modelAt, undoChanges } from "#model";
import { attribute, enumOf, required, span } from "../../../test/support/registry.js";
import { diffModels, loadRegistry } from "../src/index.js";
import { definitions } from "./arbitrary.js";
import { load } from "./support.js";

const modelOf = async (file) => (await load({ "a.yaml": file })).model;

it("gives changes that undo to the old model, whatever is declared", async () => {
  const declarations = fc.subarray([
    { op: "rename", section: "attributes", from: "acme.a", to: "acme.b" },
    { op: "rename", section: "spans", from: "acme.s", to: "acme.t" },
    { op: "map_values", key: "acme.c", values: [["x", "y"]] },
  ]);
  const property = fc.asyncProperty(definitions, definitions, declarations, async (older, newer, declared) => {
    const [before, after] = [await modelOf(older), await modelOf(newer)];
    expect(undoChanges(after, diffModels(before, after, declared))).toEqual(before);
    expect(diffModels(after, structuredClone(after))).toEqual([]);
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});

it("does so between the oldest and the newest built-in model, both ways", async () => {
  const conventions = await loadRegistry("ag2");
  const [oldest, newest] = [modelAt(conventions, { versions: { "gen-ai": "1.26" } }), conventions.model];
  expect(undoChanges(newest, diffModels(oldest, newest))).toEqual(oldest);
  expect(undoChanges(oldest, diffModels(newest, oldest))).toEqual(newest);
});

it("reports a base's change once, not for each refinement", async () => {
  const file = (use) => ({
    attributes: [attribute("acme.a")],
    spans: [span("acme.s", { attributes: [use] })],
    span_refinements: [{ id: "acme.t", ref: "acme.s" }],
  });
  expect(diffModels(await modelOf(file({ ref: "acme.a" })), await modelOf(file(required("acme.a"))))).toEqual([
    {
      op: "level",
      keys: ["acme.a"],
      on: { spans: ["acme.s"] },
      from: { level: "recommended" },
      to: { level: "required" },
    },
  ]);
});

it("finds nothing more than a declared rename and value map", async () => {
  const file = (key, value) => ({
    attributes: [attribute(key, { type: enumOf(value), brief: "", field: "state" })],
    spans: [
      span("acme.s", { name: `s {${key}}`, match: { attributes: { [key]: value } }, attributes: [required(key)] }),
    ],
  });
  const declared = [
    { op: "rename", section: "attributes", from: "acme.a", to: "acme.b" },
    { op: "map_values", key: "acme.b", values: [["ok", "fine"]] },
  ];
  expect(diffModels(await modelOf(file("acme.a", "ok")), await modelOf(file("acme.b", "fine")), declared)).toEqual(
    declared,
  );
});
