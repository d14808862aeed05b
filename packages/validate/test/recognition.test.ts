import { describe, expect, it } from "vitest";
import { loadRegistry } from "#registry";
import { attribute, enumOf, manifest, required, span, writeFiles } from "../../../test/support/registry.js";
import { validateSpans } from "../dist/index.js";
import { http } from "./fixtures.js";

async function checker(files) {
  const conventions = await loadRegistry(writeFiles({ "manifest.yaml": manifest(), ...files }));
  return (name, kind, attributes) =>
    validateSpans([{ ...http({}, { name, kind }), attributes }], { conventions }).findings.map(
      ({ code, spanType = "-", attribute = "-" }) => `${code} ${spanType} ${attribute}`,
    );
}

const attributes = [attribute("acme.cart"), attribute("acme.user")];
const both = [required("acme.cart"), required("acme.user")];

describe("a span type with neither a match nor a name", () => {
  it("is known by its kind and keys, also when a required one is missing", async () => {
    const group = { id: "span.acme.checkout", type: "span", span_kind: "server", attributes: both };
    const check = await checker({ "a.yaml": { attributes, groups: [group] } });
    expect(check("POST", "SERVER", { "acme.cart": "1" })).toEqual(["missing-attribute acme.checkout acme.user"]);
    expect(check("POST", "CLIENT", { "acme.cart": "1" })).toEqual([]);
  });

  it("is known by deprecated keys alone", async () => {
    const old = attribute("acme.basket", { type: "int", deprecated: { reason: "renamed", renamed_to: "acme.cart" } });
    const spans = [span("acme.checkout", { attributes: [{ ref: "acme.cart" }, { ref: "acme.user" }] })];
    const check = await checker({ "a.yaml": { attributes: [...attributes, old], spans } });
    const found = ["wrong-type acme.checkout acme.basket", "deprecated-attribute acme.checkout acme.basket"];
    expect(check("x", "INTERNAL", { "acme.basket": "a" })).toEqual(found);
    expect(check("x", "INTERNAL", { "acme.basket": "a", "acme.user": "u" })).toEqual(found);
  });

  it("is reported when another fits as well, until a name or an amendment's match decides", async () => {
    const base = {
      "base/manifest.yaml": manifest("base"),
      "base/a.yaml": { attributes, spans: ["acme.buy", "acme.sell"].map((id) => span(id, { attributes: both })) },
      "manifest.yaml": manifest("shop", [{ registry_path: "base" }]),
    };
    const check = await checker(base);
    expect(check("trade", "INTERNAL", { "acme.cart": "1" })).toEqual(["ambiguous-span-type - -"]);
    expect(check("sell 1", "INTERNAL", { "acme.cart": "1" })).toEqual(["missing-attribute acme.sell acme.user"]);
    const amended = await checker({
      ...base,
      "a.yaml": { amendments: [{ ref: "acme.buy", match: { present: "acme.cart" } }] },
    });
    expect(amended("trade", "INTERNAL", { "acme.cart": "1" })).toEqual(["missing-attribute acme.buy acme.user"]);
  });
});

it("holds a span to the kind in a match, whatever its name", async () => {
  const match = { kind: "server", present: "acme.cart" };
  const spans = [span("acme.checkout", { kind: "server", name: "checkout", match, attributes: both })];
  const check = await checker({ "a.yaml": { attributes, spans } });
  expect(check("checkout", "CLIENT", { "acme.cart": "1" })).toEqual([]);
  expect(check("checkout", "SERVER", { "acme.cart": "1" })).toEqual(["missing-attribute acme.checkout acme.user"]);
});

it("says so when only its name keeps a span from its type", async () => {
  const spans = [span("acme.checkout", { name: "checkout {acme.cart}", attributes: both })];
  const check = await checker({ "a.yaml": { attributes, spans } });
  expect(check("acme.checkout", "INTERNAL", { "acme.cart": "1" })).toEqual(["span-name - -"]);
  expect(check("load cart", "INTERNAL", { "acme.cart": "1" })).toEqual([]);
});

it("holds values to a closed enum, a pattern and a maximum", async () => {
  const limited = [
    attribute("acme.tier", { type: { ...enumOf("silver", "golden"), closed: true } }),
    attribute("acme.level", { type: { ...enumOf(1, 2), closed: true } }),
    attribute("acme.ids", { type: "string[]", pattern: "^A-\\d+$" }),
    attribute("acme.id", { pattern: "^A-\\d+$" }),
    attribute("acme.share", { type: "double", minimum: 0, maximum: 1 }),
  ];
  const check = await checker({ "a.yaml": { attributes: limited } });
  const codes = (values) => check("x", "INTERNAL", values).map((cause) => cause.split(" ")[0]);
  const legal = {
    "acme.tier": "silver",
    "acme.level": 2,
    "acme.ids": ["A-1", null],
    "acme.id": "A-1",
    "acme.share": 1,
  };
  expect(codes(legal)).toEqual([]);
  for (const illegal of [{ "acme.tier": "tin" }, { "acme.tier": "" }, { "acme.level": 3 }, { "acme.id": "A-1 " }])
    expect(codes(illegal)).toEqual(["illegal-value"]);
  expect(codes({ "acme.ids": ["A-1", "B-2"] })).toEqual(["illegal-value"]);
  expect(codes({ "acme.tier": "Silver" })).toEqual(["near-miss-value"]);
  expect(codes({ "acme.share": 1.5 })).toEqual(["out-of-range"]);
});
