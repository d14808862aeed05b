import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { loadRegistry } from "#registry";
import { ContentFilter, createDetector } from "#shims/core";
import { scratch } from "../../../test/support/paths.js";
import { chat, convert, event, span, stamped } from "./support.js";

const FILES = {
  "manifest.yaml": `
name: acme
schema_url: https://acme.example/schemas/3.0.0
prefixes: [acme.]
dependencies: [{ name: ag2 }]`,
  "spans.yaml": `
file_format: definition/2
attributes:
  - { key: acme.order.id, type: string, stability: stable, brief: The order. }
  - { key: acme.id, type: string, stability: stable, brief: The refund. }
  - { key: acme.state, type: string, stability: stable, brief: How it ended. }
  - { key: acme.cents, type: int, stability: stable, brief: The amount. }
  - { key: acme.comment, type: string, content: true, stability: stable, brief: What the customer wrote. }
  - { key: acme.region, type: string, stability: stable, brief: Where it runs. }
events:
  - { name: acme.approved, stability: stable, brief: Approved. }
entities:
  - { type: acme.shop, stability: stable, brief: A shop., identity: [{ ref: acme.region }] }
spans:
  - type: acme.refund
    kind: client
    stability: stable
    brief: One refund.
    name: { templates: [{ pattern: "refund {acme.state}" }] }
    events: [{ ref: acme.approved }]
    attributes: [{ ref: acme.order.id }, { ref: acme.id }, { ref: acme.state }, { ref: acme.cents }]`,
  "versions.yaml": `
versions:
  - version: "1.0.0"
  - version: "2.0.0"
    changes:
      - { rename: attributes, from: acme.id, to: acme.order.id }
      - { rename: attributes, from: acme.note, to: acme.comment }
      - { rename: attributes, from: acme.zone, to: acme.region }
      - { rename: events, from: acme.ok, to: acme.approved }
      - { map_values: acme.state, values: { done: paid, lost: failed, late: failed } }
      - { edit: attributes, id: acme.cents, field: type, from: string, to: int }
      - { edit: spans, id: acme.refund, field: kinds, from: [internal], to: [client] }
      - { edit: spans, id: acme.refund, field: names, from: ["repay {acme.state}"], to: ["refund {acme.state}"] }
  - version: "3.0.0"
    changes:
      - { add: attributes, ids: [acme.id] }`,
};

async function loadAcme(more = {}) {
  const folder = scratch();
  for (const [name, text] of Object.entries({ ...FILES, ...more })) writeFileSync(join(folder, name), text);
  return loadRegistry(folder);
}

const first = span(
  { "acme.id": "o1", "acme.note": "broken", "acme.state": "done", "acme.cents": "250" },
  { name: "repay done", events: [event("acme.ok")], resource: { "acme.zone": "eu" } },
);
const latest = span(
  { "acme.order.id": "o1", "acme.comment": "broken", "acme.state": "paid", "acme.cents": 250 },
  { name: "refund paid", kind: "CLIENT", events: [event("acme.approved")], resource: { "acme.region": "eu" } },
);

describe("a user's registry", () => {
  it("has every sort of change applied, up and down", async () => {
    const conventions = await loadAcme();
    expect(convert(first, "acme@3.0.0", { conventions })).toEqual(latest);
    expect(convert(latest, "acme@1.0.0", { conventions })).toEqual(first);
  });

  it("does not take a key that is in use again for its old self", async () => {
    const record = span({ "acme.id": "r1" });
    expect(convert(record, "acme@3.0.0", { conventions: await loadAcme() })).toEqual(record);
  });

  it("has repairs of its own, which are converters", async () => {
    const withRepair = (change) => loadAcme({ "dialects.yaml": `repairs: [${change}]` });
    const conventions = await withRepair("{ convert: alias_keys, options: { keys: { acme.pennies: acme.cents } } }");
    const { attributes } = convert(span({ "acme.pennies": "5" }), "acme@3.0.0", { conventions });
    expect(attributes).toEqual({ "acme.cents": 5 });
    await expect(withRepair("{ add: attributes, ids: [acme.id] }")).rejects.toThrow("A repair is a converter");
  });

  it("does not guess which of two merged values a span had", async () => {
    const result = convert(span({ "acme.state": "failed" }), "acme@1.0.0", { conventions: await loadAcme() });
    expect(result.attributes).toEqual({ "acme.state": "failed" });
    expect(result.notes).toEqual(["unconverted: acme.state: failed stands for several older values"]);
  });

  it("is converted apart from the registries that it builds on", async () => {
    const conventions = await loadAcme();
    const record = chat({ "gen_ai.system": "openai", "acme.note": "n" });
    const keysIn = (to) =>
      Object.keys(convert(record, to, { conventions }).attributes)
        .slice(2)
        .sort();
    expect(keysIn("acme@2.0.0")).toEqual(["acme.comment", "gen_ai.system"]);
    expect(keysIn("1.41")).toEqual(["acme.note", "gen_ai.provider.name"]);
    expect(keysIn("1.41,acme@2.0.0")).toEqual(["acme.comment", "gen_ai.provider.name"]);
  });

  it("reads a stamp from between two releases as the later one", async () => {
    const detect = createDetector(await loadAcme());
    expect(detect(stamped(first, "gen-ai@1.41,acme@1.0.0+unreleased")).selection.versions.acme).toBe("2.0.0");
  });

  it("has its content found under an older name", async () => {
    expect(new ContentFilter(await loadAcme()).find(first)).toEqual([
      { in: "attribute", key: "acme.note", reason: "content" },
    ]);
  });
});
