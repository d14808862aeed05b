import { describe, expect, it } from "vitest";
import { hasShared, shared } from "../../../test/support/paths.js";
import { attribute, manifest, required, span, writeFiles } from "../../../test/support/registry.js";
import { loadRegistry } from "../src/index.js";
import { entry, faults, levels, load } from "./support.js";

it("converts the groups form, in a folder without a manifest", async () => {
  const { model, registries } = await loadRegistry(
    writeFiles({
      "shop.yaml": `groups:
  - id: registry.shop
    type: attribute_group
    prefix: shop
    attributes:
      - { id: cart, type: string, stability: experimental, requirement_level: required }
      - { id: basket, type: string, deprecated: Use the cart. }
  - id: span.shop.pay
    type: span
    span_kind: client
    extends: registry.shop
    events: [event.shop.paid]
    attributes: [{ ref: shop.cart, brief: What is paid for. }]
  - { id: event.shop.paid, type: event, name: shop.paid }
  - { id: metric.shop.total, type: metric, metric_name: shop.total, instrument: counter, unit: 1, extends: span.shop.pay }
  - { id: entity.shop, type: entity, name: shop, attributes: [{ ref: shop.cart, role: identifying }] }
`,
    }),
  );
  expect(registries).toMatchObject([{ versions: [{ version: "0.0.0" }] }]);
  expect(model).toMatchObject({
    attributes: [
      { id: "shop.basket", deprecated: { note: "Use the cart." } },
      { id: "shop.cart", stability: "development" },
    ],
    spans: [
      {
        id: "shop.pay",
        kinds: ["client"],
        events: ["shop.paid"],
        attributes: [{}, { level: "required", brief: "What is paid for." }],
      },
    ],
    metrics: [{ id: "shop.total", unit: "1", attributes: [{ level: "recommended" }, { level: "required" }] }],
    entities: [{ id: "shop", attributes: [{ key: "shop.cart", level: "required" }] }],
  });
});

it("includes a signal's attributes as a group, in its own registry and in another", async () => {
  const event = (name) => ({ name, stability: "stable", brief: "E.", attributes: [{ ref_group: "span.base.call" }] });
  const { model } = await load({
    "manifest.yaml": manifest("acme", [{ registry_path: "base" }]),
    "a.yaml": { events: [event("acme.details")] },
    "base/manifest.yaml": manifest("base"),
    "base/a.yaml": {
      attributes: [attribute("base.a")],
      spans: [span("base.call", { attributes: [required("base.a")] })],
      events: [event("base.details")],
    },
  });
  expect(model.events.map(levels)).toEqual([{ "base.a": "required" }, { "base.a": "required" }]);
});

it("ignores a manifest's extra keys, but not a slip from one of its own", async () => {
  const withKeys = (more) => faults({ "manifest.yaml": { ...manifest(), ...more } });
  expect(await withKeys({ id: "acme", repository_url: "x", dependencies: [{ name: "gen-ai", note: "x" }] })).toEqual(
    [],
  );
  expect(await withKeys({ prefixes: undefined, prefix: "acme." })).toMatchObject([{ code: "unknown-key" }]);
});

describe.skipIf(!hasShared)("upstream's registries", () => {
  const core = shared("upstream/semconv/v1.41.1/model");

  it("loads the whole of 1.41.1", async () => {
    const { model } = await loadRegistry(core);
    expect(Object.values(model).map(({ length }) => length)).toEqual([925, 70, 31, 529, 63]);
    expect(levels(entry(model.spans, "http.client"))).toMatchObject({
      "http.request.method": "required",
      "error.type": "conditionally_required",
    });
  });

  it("loads semconv-genai, with 1.41.1 in place of its build folder", async () => {
    const dependencies = { "https://opentelemetry.io/schemas/1.43.0": core };
    const { model } = await loadRegistry(shared("upstream/semconv-genai"), { dependencies });
    expect(new Set(model.spans.map(({ registry }) => registry))).toEqual(new Set(["semantic-conventions-genai"]));
    expect(entry(model.attributes, "gen_ai.request.model").registry).toBe("semantic-conventions-genai");
    expect(levels(entry(model.spans, "openai.inference.client"))).toMatchObject({
      "gen_ai.request.model": "required",
      "server.address": "recommended",
    });
  });
});
