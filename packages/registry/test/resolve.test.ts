import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Ajv2020 } from "ajv/dist/2020.js";
import fc from "fast-check";
import { globSync } from "tinyglobby";
import { describe, expect, it } from "vitest";
import { parse, stringify } from "yaml";
import { root } from "../../../test/support/paths.js";
import { attribute, enumOf, manifest, required, span, writeFiles } from "../../../test/support/registry.js";
import { FORMAT_SCHEMA_FILE, formatSchema, loadRegistry } from "../src/index.js";
import { entry, faults, levels, load, onGenAi } from "./support.js";

const definitions = {
  attributes: [
    attribute("acme.order.id", { examples: "A17" }),
    attribute("acme.kind", { type: enumOf("refund", "swap") }),
    attribute("acme.header", { type: "template[string[]]", examples: ["a", "b"] }),
    attribute("other.user_id"),
  ],
  attribute_groups: [
    { id: "order", attributes: [{ ref: "acme.order.id", requirement_level: { conditionally_required: "If known." } }] },
  ],
  spans: [
    span("acme.order.change", {
      other_kinds: "server",
      name: { templates: [{ pattern: "change {acme.order.id}" }] },
      match: { attributes: { "acme.kind": ["refund", "swap"] } },
      attributes: [{ ref_group: "order" }, required("acme.kind")],
    }),
  ],
  span_refinements: [
    {
      id: "acme.refund",
      ref: "acme.order.change",
      match: { attributes: { "acme.kind": "refund" } },
      attributes: [required("acme.order.id")],
    },
    { id: "acme.vendor", ref: "acme.refund" },
  ],
};

describe("definitions", () => {
  it("resolves attributes", async () => {
    const { attributes } = (await load({ "a.yaml": definitions })).model;
    expect(attributes).toMatchObject([
      { id: "acme.header", type: "string[]", template: true, examples: [["a", "b"]] },
      { id: "acme.kind", type: "string", members: [{ value: "refund", stability: "stable" }, { value: "swap" }] },
      { id: "acme.order.id", field: "orderId", registry: "acme", examples: ["A17"] },
      { id: "other.user_id", field: "otherUserId" },
    ]);
  });

  it("gives a refinement all that it inherits", async () => {
    const { spans } = (await load({ "a.yaml": definitions })).model;
    expect(entry(spans, "acme.refund")).toStrictEqual({
      id: "acme.refund",
      registry: "acme",
      refines: "acme.order.change",
      brief: "About acme.order.change.",
      stability: "stable",
      attributes: [
        { key: "acme.kind", level: "required" },
        { key: "acme.order.id", level: "required" },
      ],
      kinds: ["internal", "server"],
      names: ["change {acme.order.id}"],
      match: { attributes: { "acme.kind": ["refund"] } },
      links: [],
      events: [],
      builders: [{ name: "refund", fixed: { "acme.kind": "refund" } }],
    });
    expect(entry(spans, "acme.vendor")).not.toHaveProperty("match");
  });

  it("gives the same model however entries are spread over files", async () => {
    const expected = await load({ "a.yaml": definitions });
    const items = Object.entries(definitions).flatMap(([list, entries]) => entries.map((item) => ({ [list]: [item] })));
    const orders = fc.shuffledSubarray(items, { minLength: items.length });
    const property = fc.asyncProperty(orders, async (shuffled) => {
      const files = Object.fromEntries(shuffled.map((item, index) => [`d${index % 3}/${index}.yml`, item]));
      expect(JSON.stringify(await load(files))).toBe(JSON.stringify(expected));
    });
    await fc.assert(property, { seed: 1, numRuns: 20 });
  });

  it("reads a file as people save it", async () => {
    const text = stringify(definitions).replaceAll("kind: internal", "kind: INTERNAL").replaceAll("\n", "\r\n");
    expect(await load({ "a.YAML": `\uFEFF${text}`, "empty.yaml": "# soon\n" })).toEqual(
      await load({ "a.yaml": definitions }),
    );
  });

  it("never fails other than with diagnostics", async () => {
    const keys = fc.constantFrom(
      "key",
      "type",
      "ref",
      "id",
      "attributes",
      "match",
      "name",
      "members",
      "links",
      "events",
      "when",
      "__proto__",
    );
    const values = fc.letrec((tie) => ({
      value: fc.oneof(
        { maxDepth: 4 },
        fc.constantFrom("a", "", 1, null),
        fc.array(tie("value"), { maxLength: 2 }),
        tie("mapping"),
      ),
      mapping: fc.dictionary(keys, tie("value"), { maxKeys: 5 }),
    }));
    const lists = fc.constantFrom(
      "attributes",
      "spans",
      "span_refinements",
      "groups",
      "amendments",
      "events",
      "entities",
    );
    const property = fc.asyncProperty(
      fc.dictionary(lists, fc.array(values.mapping, { maxLength: 3 })),
      async (file) => {
        for (const { at } of await faults({ "a.yaml": file })) expect(at).toMatch(/^a\.yaml:\d+:\d+$/);
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 150 });
  });

  it("takes an unquoted version as it was typed", async () => {
    const { registries } = await load({
      "versions.yaml": "default: 1.40\nversions:\n  - version: 1.4\n  - version: 1.40\n",
    });
    expect(registries[0]).toMatchObject({
      defaultVersion: "1.40",
      versions: [{ version: "1.4" }, { version: "1.40", schemaUrl: "https://acme.example/schemas/1.40" }],
    });
  });

  it("leaves other programs' files alone at the root of a project", async () => {
    const files = {
      "package.json": "{}",
      "compose.yaml": { services: {} },
      "chart/pod.yaml": "{{ if }}: [",
      "generated/x.yaml": "spans: 1",
    };
    expect(await faults(files)).toEqual([]);
    expect(await faults({ ...files, "a.yaml": { span: [] } })).toMatchObject([{ code: "unknown-key" }]);
    expect(await faults({ ...files, "a.yaml": "spans:\n\t- x" })).toMatchObject([{ code: "syntax" }]);
  });
});

describe("composition", () => {
  const tenant = { attributes: [attribute("acme.tenant.id")] };
  const amend = (use, ref = "gen_ai.client.inference") => ({ amendments: [{ ref, attributes: [use] }] });

  it("amends a type and all its refinements", async () => {
    const span_refinements = [{ id: "acme.chat", ref: "gen_ai.client.inference" }];
    const { model, registries } = await load({
      ...onGenAi,
      "a.yaml": { ...tenant, span_refinements, ...amend(required("acme.tenant.id")) },
    });
    expect(registries.map(({ name }) => name)).toEqual(["gen-ai", "ag2", "acme"]);
    for (const id of ["gen_ai.client.inference", "ag2.llm", "acme.chat"])
      expect(levels(entry(model.spans, id))["acme.tenant.id"]).toBe("required");
    expect(levels(entry(model.spans, "gen_ai.execute_tool"))).not.toHaveProperty(["acme.tenant.id"]);
    expect(entry(model.spans, "acme.chat").builders[0].name).toBe("acmeChat");
  });

  it.each([
    ["loosening", amend({ ref: "gen_ai.operation.name", requirement_level: "opt_in" }), "only tighten"],
    ["a rival amendment", amend({ ref: "acme.tenant.id", requirement_level: "opt_in" }), "another level"],
    ["redefining", { attributes: [attribute("gen_ai.request.model")] }, "already defined by gen-ai"],
    ["amending its own type", { spans: [span("acme.s")], ...amend(required("acme.tenant.id"), "acme.s") }, "own"],
  ])("refuses %s", async (_, file, text) => {
    const found = await faults({
      ...onGenAi,
      "a.yaml": { ...tenant, ...amend(required("acme.tenant.id")) },
      "b.yaml": file,
    });
    expect(found).toMatchObject([{ code: "conflict", message: expect.stringContaining(text) }]);
  });

  const on = (name) => ({ schema_url: `https://${name}.example/schemas/1.0.0`, registry_path: `../${name}` });
  const base = {
    "base/manifest.yaml": manifest("base"),
    "base/a.yaml": { spans: [span("base.a"), span("base.b"), span("other.c")] },
  };
  const spansOf = async (files, options?) =>
    (await loadRegistry(join(writeFiles(files), "top"), options)).model.spans.map(({ id }) => id);

  it("loads a shared dependency once", async () => {
    const sides = {
      "left/manifest.yaml": manifest("left", [on("base")]),
      "top/manifest.yaml": manifest("top", [on("left"), on("base")]),
    };
    expect(await spansOf({ ...base, ...sides })).toEqual(["base.a", "base.b", "other.c"]);
  });

  it("takes only what is imported or referred to, where there are imports", async () => {
    const top = { imports: { spans: ["b*.a"] }, spans: [span("top.s", { parents: "other.c" })] };
    expect(await spansOf({ ...base, "top/manifest.yaml": manifest("top", [on("base")]), "top/a.yaml": top })).toEqual([
      "base.a",
      "other.c",
      "top.s",
    ]);
  });

  it("overrides a dependency's folder", async () => {
    const files = { "top/manifest.yaml": manifest("top", [on("base")]) };
    const folder = join(writeFiles(base), "base");
    await expect(spansOf(files)).rejects.toThrow("--dependency https://base.example/schemas/1.0.0=FOLDER");
    expect(await spansOf(files, { dependencies: { "../base": folder } })).toHaveLength(3);
    await expect(spansOf({ ...base, ...files }, { dependencies: { bsae: folder } })).rejects.toThrow(
      'No dependency is called "bsae"',
    );
  });

  it("refuses registries that depend on each other", async () => {
    const files = {
      "base/manifest.yaml": manifest("base", [on("top")]),
      "top/manifest.yaml": manifest("top", [on("base")]),
    };
    await expect(spansOf(files)).rejects.toThrow("depend on each other");
  });
});

describe("the format's JSON Schema", () => {
  const isValid = new Ajv2020({ strict: true, allowUnionTypes: true }).compile(formatSchema());

  it("is checked in (`vitest --update` rewrites it)", async () => {
    await expect(`${JSON.stringify(formatSchema(), null, 2)}\n`).toMatchFileSnapshot(
      join(root, "schema", FORMAT_SCHEMA_FILE),
    );
  });

  it("accepts the built-in registries, and refuses a misspelt key", () => {
    const files = globSync("schema/**/*.yaml", { cwd: root, absolute: true });
    expect(files.length).toBeGreaterThan(4);
    expect(files.filter((file) => !isValid(parse(readFileSync(file, "utf8"), { merge: true })))).toEqual([]);
    expect(isValid({ spans: [span("acme.s", { breif: "" })] })).toBe(false);
  });
});
