import { describe, expect, it } from "vitest";
import { attribute, enumOf, manifest, required, span } from "../../../test/support/registry.js";
import { faults, load, onGenAi } from "./support.js";

const fault = (code, text, at = expect.any(String)) => ({ at, code, message: expect.stringContaining(text) });

it("reports every fault in one run, each with its place and what to write instead", async () => {
  const found = await faults({
    "a.yaml": `attributes:
  - key: acme.order.id
    type: strng
    stability: stable
    breif: The order.
  - key: acme.cents
    type: int
    brief: The amount.
`,
    "b.yaml": `attributes:
  - { key: acme.cents, type: int, stability: stable, brief: Again. }
attribute_groups:
  - { id: one, attributes: [{ ref_group: two }] }
  - { id: two, attributes: [{ ref_group: one }] }
spans:
  - type: acme.refund
    kind: internal
    stability: stable
    brief: A refund.
    name: "refund {acme.order.id}"
    parents: [root, acme.refnd]
    attributes:
      - ref: acme.order.idd
      - ref: acme.cents
`,
    "c.yaml": "spans:\n\t- type: acme.other\n",
  });
  expect(found).toEqual([
    fault("wrong-value", 'Did you mean "string"?', "a.yaml:3:11"),
    fault("unknown-key", 'Did you mean "brief"?', "a.yaml:5:5"),
    fault("missing-key", '"stability" is missing', "a.yaml:6:5"),
    fault("duplicate", "a.yaml:6", "b.yaml:2:12"),
    fault("cycle", "one -> two -> one", "b.yaml:5:42"),
    fault("unknown-reference", 'Did you mean "acme.refund"?', "b.yaml:12:21"),
    fault("unknown-reference", 'Did you mean "acme.order.id"?', "b.yaml:14:14"),
    fault("syntax", "Use spaces", "c.yaml:2:1"),
  ]);
});

const attributes = [attribute("acme.a"), attribute("acme.b"), attribute("acme.n", { type: "int" })];
const uses = attributes.map(({ key }) => ({ ref: key }));
const one = (more) => ({ spans: [span("acme.s", { attributes: uses, ...more })] });
const matching = (type, match, more = {}) => span(type, { match, attributes: uses, ...more });
const event = { name: "acme.e", stability: "stable", brief: "" };

describe("one slip is one fault", () => {
  it.each([
    ["a list where text belongs", one({ brief: ["x"] }), "wrong-value", "must be text, not a list"],
    ["an unknown top-level key", { colours: [] }, "unknown-key", "use one of"],
    ["a key that every object has", one({ constructor: 1 }), "unknown-key", "constructor"],
    ["a misspelt ref", one({ attributes: [{ reff: "acme.a" }] }), "unknown-key", '"ref"'],
    ["a repeated use", one({ attributes: [uses[0], uses[0]] }), "duplicate", "acme.a"],
    [
      "a template key that the span lacks",
      one({ name: "s {acme.a}", attributes: [] }),
      "unknown-reference",
      "not an attribute",
    ],
    ["an open brace", one({ name: "s {acme.a" }), "wrong-value", "brace"],
    ["an unknown event", one({ events: [{ ref: "acme.e" }] }), "unknown-reference", "no event"],
    ["an unknown link target", one({ links: [{ name: "l", ref: "acme.t" }] }), "unknown-reference", "no span type"],
    ["a value of the wrong type", one({ match: { attributes: { "acme.n": "x" } } }), "wrong-value", "int"],
    ["an impossible match", one({ match: { present: "acme.a", absent: "acme.a" } }), "conflict", "No span can fit"],
    ["an empty match", one({ match: {} }), "wrong-value", "every span"],
    [
      "`when` without a condition",
      one({ attributes: [{ ...required("acme.a"), when: { status: "error" } }] }),
      "conflict",
      "when",
    ],
    [
      "a builder outside its match",
      one({ match: { attributes: { "acme.a": "x" } }, builders: [{ name: "b", fixed: { "acme.a": "y" } }] }),
      "conflict",
      "one of: x",
    ],
    ["two builders of one name", one({ builders: [{ name: "b" }, { name: "b" }] }), "duplicate", "builder"],
    [
      "refinements of each other",
      {
        span_refinements: [
          { id: "a", ref: "b" },
          { id: "b", ref: "a" },
        ],
      },
      "cycle",
      "a -> b -> a",
    ],
    [
      "a repeated value",
      {
        attributes: [
          attribute("acme.m", {
            type: {
              members: [
                { id: "a", value: "x" },
                { id: "b", value: "x" },
              ],
            },
          }),
        ],
      },
      "duplicate",
      '"x"',
    ],
    [
      "a rename to itself",
      { attributes: [attribute("acme.m", { deprecated: { reason: "renamed", renamed_to: "acme.m" } })] },
      "cycle",
      "acme.m -> acme.m",
    ],
    ["an unknown base", { span_refinements: [{ id: "a", ref: "b", name: "a {acme.a}" }] }, "unknown-reference", '"b"'],
    ["a minimum on text", { attributes: [attribute("acme.m", { minimum: 0 })] }, "conflict", "numbers"],
    [
      "an unknown at_most",
      { attributes: [attribute("acme.m", { type: "int", at_most: "x" })] },
      "unknown-reference",
      '"x"',
    ],
    ["mixed enum values", { attributes: [attribute("acme.m", { type: enumOf("a", 1) })] }, "wrong-value", "string"],
    [
      "a missing schema file",
      { attributes: [attribute("acme.m", { json_schema: "m.json" })] },
      "unknown-reference",
      "m.json",
    ],
    [
      "an invalid schema",
      { attributes: [attribute("acme.m", { json_schema: { type: "text" } })] },
      "wrong-value",
      "JSON Schema",
    ],
    [
      "a rename to nothing",
      { attributes: [attribute("acme.m", { deprecated: { reason: "renamed", renamed_to: "z" } })] },
      "unknown-reference",
      '"z"',
    ],
    ["a severity out of range", { events: [{ ...event, severity: 99 }] }, "wrong-value", "1 to 24"],
    [
      "falling buckets",
      { metrics: [{ ...event, instrument: "histogram", unit: "s", buckets: [2, 1] }] },
      "wrong-value",
      "rising",
    ],
    ["an import that matches nothing", { imports: { metrics: ["db.*"] } }, "unknown-reference", "db.*"],
    ["a repeated key", "spans: []\nspans: []\n", "duplicate", "twice"],
    ["two documents", "spans: []\n---\nspans: []\n", "syntax", "one YAML document"],
    ["an alias inside its anchor", "spans: &a [*a]\n", "syntax", "anchor"],
    ["a merge of something else", "spans:\n  - <<: 1\n", "syntax", "Merge"],
  ])("%s", async (_, definitions, code, text) => {
    expect(await faults({ "a.yaml": { attributes }, "b.yaml": definitions })).toEqual([fault(code, text)]);
  });

  it("a broken file does not make what it defines unknown", async () => {
    const found = await faults({
      "a.yaml": "attributes:\n  - key: acme.a\n   type: string\n",
      "b.yaml": one({ attributes: [uses[0]] }),
    });
    expect(found).toEqual([fault("syntax", "indentation", "a.yaml:3:1")]);
  });

  it("a schema URL that names no version", async () => {
    const found = await faults({ "manifest.yaml": { ...manifest(), schema_url: "https://acme.example/" } });
    expect(found).toEqual([fault("wrong-value", "ends in the version", "manifest.yaml:2:13")]);
  });

  it("a missing dependency does not make its entries unknown", async () => {
    const found = await faults({
      "manifest.yaml": manifest("acme", [{ name: "genai" }]),
      "b.yaml": one({ attributes: [{ ref: "error.type" }] }),
    });
    expect(found).toEqual([fault("missing-dependency", 'Did you mean "gen-ai"?')]);
  });
});

describe("ties", () => {
  const refinement = (id, match) => ({ id, ref: "acme.s", match });
  const base = matching("acme.s", { present: "acme.n" });

  it.each([
    [
      "overlapping values",
      {
        spans: [
          matching("acme.s", { attributes: { "acme.a": ["x", "y"] } }),
          matching("acme.t", { attributes: { "acme.a": "y" } }),
        ],
      },
    ],
    [
      "a narrower match that is no refinement",
      { spans: [base, matching("acme.t", { present: ["acme.n", "acme.a"] })] },
    ],
    [
      "refinements of one base",
      {
        spans: [base],
        span_refinements: [refinement("acme.t", { present: "acme.a" }), refinement("acme.u", { present: "acme.b" })],
      },
    ],
    [
      "the same name",
      {
        spans: [
          span("acme.s", { name: "go {acme.a}", attributes: uses }),
          span("acme.t", { name: "go {acme.b}", attributes: uses }),
        ],
      },
    ],
  ])("finds %s", async (_, definitions) => {
    expect(await faults({ "a.yaml": { attributes, ...definitions } })).toEqual([fault("tie", "could be both")]);
  });

  it("finds one with a dependency's type", async () => {
    const key = "gen_ai.operation.name";
    const spans = [span("acme.chat", { match: { attributes: { [key]: "chat" } }, attributes: [{ ref: key }] })];
    expect(await faults({ ...onGenAi, "a.yaml": { spans } })).toEqual([fault("tie", "gen_ai.client.inference")]);
  });

  it("accepts matches that exclude each other", async () => {
    const span_refinements = [
      refinement("acme.t", { present: "acme.a" }),
      refinement("acme.u", { present: "acme.b", absent: "acme.a" }),
    ];
    expect(await faults({ "a.yaml": { attributes, spans: [base], span_refinements } })).toEqual([]);
  });
});

describe("history", () => {
  const definitions = { attributes: [...attributes, attribute("acme.e", { type: enumOf("x") })], ...one({}) };
  const removed = attribute("acme.a");

  it.each([
    [{ add: "spans", ids: ["acme.z"] }, "unknown-reference"],
    [{ rename: "attributes", from: "acme.old", to: "acme.z" }, "unknown-reference"],
    [{ remove: "attributes", definition: removed }, "conflict"],
    [{ remove: "attributes" }, "missing-key"],
    [{ map_values: "acme.e", values: { w: "z" } }, "unknown-reference"],
    [{ add_values: "acme.z", values: ["x"] }, "unknown-reference"],
    [{ level: "acme.a", on: { spans: "acme.z" }, from: "absent", to: "required" }, "unknown-reference"],
    [{ edit: "spans", id: "acme.s", field: "kind", from: ["client"], to: ["internal"] }, "wrong-value"],
    [{ colour: "red" }, "missing-key"],
  ])("refuses %j", async (change, code) => {
    const versions = [{ version: "1" }, { version: "2", changes: [change] }];
    expect(await faults({ "a.yaml": definitions, "versions.yaml": { versions } })).toEqual([fault(code, "")]);
  });

  it("refuses a repeated version, an unknown default and an unknown base", async () => {
    const found = await faults({
      "versions.yaml": { default: "3", versions: [{ version: "1" }, { version: "1" }] },
      "dialects.yaml": { dialects: [{ name: "d", brief: "", base: "acme@9", match: { scope: "d" } }] },
    });
    expect(found.map(({ code }) => code)).toEqual(["unknown-reference", "unknown-reference", "duplicate"]);
  });

  it("checks a dialect's changes against its base version", async () => {
    const onto = (to) => {
      const changes = [{ rename: "attributes", from: "llm.vendor", to }];
      const dialect = { name: "d", brief: "", base: "gen-ai@1.36", match: { scope: "d" }, changes };
      return faults({ ...onGenAi, "dialects.yaml": { dialects: [dialect] } });
    };
    expect(await onto("gen_ai.system")).toEqual([]);
    expect(await onto("gen_ai.provider.name")).toEqual([fault("unknown-reference", "gen_ai.provider.name")]);
  });
});

it("refuses two amendments that add the same link", async () => {
  const adding = (ref) => ({ amendments: [{ ref: "gen_ai.execute_tool", links: [{ name: "cause", ref }] }] });
  expect(await faults({ ...onGenAi, "a.yaml": adding("mcp.client"), "b.yaml": adding("mcp.server") })).toEqual([
    fault("conflict", "cause"),
    fault("conflict", "cause"),
  ]);
});

it("names what to write for a builder's name, or for a key that a dependency has renamed", async () => {
  const amendments = [{ ref: "chat", attributes: [{ ref: "gen_ai.system" }] }];
  expect(await faults({ ...onGenAi, "a.yaml": { amendments } })).toEqual([
    fault("unknown-reference", '"gen_ai.client.inference"'),
    fault("unknown-reference", '"gen_ai.provider.name"'),
  ]);
});

it("reads an edit's values as its field's", async () => {
  const editing = (edit) => ({
    "a.yaml": { spans: [span("acme.s")] },
    "versions.yaml": {
      versions: [{ version: "1" }, { version: "2", changes: [{ edit: "spans", id: "acme.s", ...edit }] }],
    },
  });
  const { registries } = await load(editing({ field: "kinds", from: "CLIENT", to: "internal" }));
  expect(registries[0].versions[1].changes).toMatchObject([{ from: ["client"], to: ["internal"] }]);
  expect(await faults(editing({ field: "kinds", from: "clint" }))).toEqual([
    fault("missing-key", '"to"'),
    fault("wrong-value", '"client"'),
  ]);
});

it("does not take a file whose lines end in CR for one long comment", async () => {
  const { model } = await load({
    "a.yaml": "# Ours.\rattributes:\r  - { key: k, type: int, stability: stable, brief: x }\r",
  });
  expect(model.attributes).toHaveLength(1);
});

describe("limits", () => {
  it("refuses aliases that multiply", async () => {
    const levels = Array.from({ length: 30 }, (_, n) => `l${n + 1}: &l${n + 1} [${Array(9).fill(`*l${n}`)}]`);
    expect(await faults({ "a.yaml": ["l0: &l0 x", ...levels].join("\n") })).toEqual([fault("limit", "Aliases")]);
  });

  it("accepts one anchor used by every entry", async () => {
    const rest = Array.from({ length: 300 }, (_, n) => `  - { <<: *common, key: acme.k${n} }`);
    const text = ["attributes:", "  - &common { key: acme.k, type: int, stability: stable, brief: x }", ...rest].join(
      "\n",
    );
    expect((await load({ "a.yaml": text })).model.attributes).toHaveLength(301);
  });

  it.each([100, 20_000])("refuses nesting %i deep", async (depth) => {
    const text = `attributes: [{ key: k, type: any, stability: stable, brief: x, examples: ${"[".repeat(depth)}${"]".repeat(depth)} }]`;
    expect(await faults({ "a.yaml": text })).toEqual([fault("limit", "nested")]);
  });

  it("refuses an endless chain of refinements", async () => {
    const span_refinements = Array.from({ length: 150 }, (_, n) => ({ id: `s${n + 1}`, ref: `s${n}` }));
    const found = await faults({ "a.yaml": { spans: [span("s0")], span_refinements } });
    expect(found).toEqual([fault("limit", "nested")]);
  });
});
