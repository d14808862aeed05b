import { expect, it } from "vitest";
import { loadRegistry } from "#registry";
import { attribute, enumOf, manifest, required, span, writeFiles } from "../../../test/support/registry.js";
import { channel, chat, check, codesOf, event, http, link, stamp, tool } from "./fixtures.js";

const definitions = {
  file_format: "definition/2",
  attributes: [
    attribute("acme.order.number"),
    attribute("acme.tenant.id"),
    attribute("acme.state", { type: enumOf("open", "settled") }),
    attribute("acme.cents", { type: "int", minimum: 0, at_most: "acme.paid" }),
    attribute("acme.paid", { type: "int" }),
    attribute("acme.header", { type: "template[string[]]" }),
    attribute("acme.lines", { type: "any", json_schema: { type: "array", items: { type: "string", minLength: 2 } } }),
    attribute("acme.legacy", { deprecated: { reason: "renamed", renamed_to: "acme.state" } }),
  ],
  events: [{ name: "acme.approved", stability: "stable", brief: "Approved.", attributes: [required("acme.state")] }],
  spans: [
    span("acme.refund", {
      name: { templates: [{ pattern: "refund {acme.order.number}" }] },
      parents: ["gen_ai.execute_tool"],
      links: [{ name: "in_channel", ref: "ag2.network.channel", requirement_level: "required" }],
      events: [{ ref: "acme.approved" }],
      attributes: [required("acme.order.number"), { ref: "acme.state" }, { ref: "acme.cents" }, { ref: "acme.paid" }],
    }),
  ],
  amendments: [{ ref: "gen_ai.client.inference", attributes: [required("acme.tenant.id")] }],
};
const versions = {
  versions: [
    { version: "0.9.0" },
    {
      version: "1.0.0",
      changes: [
        { rename: "attributes", from: "acme.order.id", to: "acme.order.number" },
        { map_values: "acme.state", values: { done: "settled" } },
        { level: ["acme.tenant.id"], on: { spans: ["gen_ai.client.inference"] }, from: "absent", to: "required" },
      ],
    },
  ],
};

async function codesUnderAcme(spans, options) {
  const files = {
    "manifest.yaml": manifest("acme", [{ name: "ag2" }]),
    "acme.yaml": definitions,
    "versions.yaml": versions,
  };
  return codesOf(await check(spans, { conventions: await loadRegistry(writeFiles(files)), ...options }));
}

function refund(attributes, fields) {
  const own = { "http.request.method": undefined, "acme.order.number": "7", ...attributes };
  return [
    tool(),
    http(own, { name: "refund 7", n: 2, parent: 1, links: [link(undefined, 3)], ...fields }),
    channel({}, { n: 3 }),
  ];
}

const older = { "acme.order.number": undefined, "acme.order.id": "7", "acme.state": "done" };

it.each([
  ["a good span", refund({ "acme.header.accept": ["*/*"], "acme.lines": '["ab"]' }), []],
  ["a missing link", refund({}, { links: [] }), ["missing-link"]],
  ["a missing key", refund({ "acme.order.number": undefined }), ["missing-attribute"]],
  ["a slip in the name", refund({}, { name: "Refund 7" }), ["span-name"]],
  [
    "a name without its key",
    refund({ "acme.order.number": undefined, "acme.cents": 1 }, { name: "refund" }),
    ["span-name"],
  ],
  ["another span with its key", refund({}, { name: "GET /orders" }), []],
  ["a wrong parent", refund({}, { parent_span_id: null }).slice(1), ["wrong-parent"]],
  ["a part above its total", refund({ "acme.cents": 5, "acme.paid": 4 }), ["exceeds-total"]],
  ["a template's type", refund({ "acme.header.accept": "*/*" }), ["wrong-type"]],
  ["a schema of its own", refund({ "acme.lines": '["a"]' }), ["invalid-structure"]],
  ["a deprecated key", refund({ "acme.legacy": "x" }), ["deprecated-attribute"]],
  ["a slip", refund({ "acme.tenantid": "x" }), ["near-miss-key"]],
  ["an event's key", refund({}, { events: [event("acme.approved")] }), ["missing-attribute"]],
  ["an amendment", chat(), ["missing-attribute"]],
  ["an older span, by its stamp", refund({ ...older, ...stamp("acme@0.9.0") }), []],
  ["an older span, by its keys", refund(older), []],
  [
    "a span that states no version of it, beside an older one",
    [tool(stamp("gen-ai@1.41")), chat(stamp("gen-ai@1.41,acme@0.9.0"), { n: 2, parent: 1 })],
    [],
  ],
  ["a chat from before the amendment", chat(stamp("gen-ai@1.41,acme@0.9.0")), []],
])("judges %s by the user's registry", async (_, spans, codes) => {
  expect(await codesUnderAcme(spans)).toEqual(codes);
});

it("lists what departs from a version of the user's registry", async () => {
  expect(await codesUnderAcme(refund(older), { semconv: "acme@1.0.0" })).toEqual([
    "renamed-attribute",
    "renamed-value",
  ]);
});
