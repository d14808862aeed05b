import { join } from "node:path";
import { expect, it } from "vitest";
import { spanwright } from "../../../test/support/cli.js";
import { attribute, enumOf, manifest, span, writeFiles } from "../../../test/support/registry.js";
import { loadRegistry } from "../src/index.js";
import { faults } from "./support.js";

const files = {
  "manifest.yaml": manifest("acme", [{ name: "gen-ai" }]),
  "a.yaml": `attributes:
  - { key: acme.ok, type: string, stability: stable, brief: Fine., annotations: { owner: shop } }
  - key: acme.camelCase
    type: string
    stability: stable
    brief: Not fine.
`,
  "house.mjs": `export default ({ own, annotationsOf, report }) => {
    for (const attribute of own.attributes) {
      if (/[A-Z]/.test(attribute.id)) report(attribute, "Write snake case.");
      if (!annotationsOf(attribute).owner) report(attribute, "Name an owner.", "brief");
    }
  };`,
};

it("fails generate and the gate at the line that a policy in the config reports", async () => {
  const config = { "spanwright.config.yaml": "registry: .\npolicies: [house.mjs]\n" };
  const cwd = writeFiles({ ...files, ...config, "package.json": '{ "name": "a", "version": "0.0.0" }' });
  for (const command of [["generate"], ["changeset", "--check"]]) {
    const { status, stderr } = await spanwright(command, { cwd });
    expect(status).toBe(2);
    expect(stderr).toContain("a.yaml:3:10: Write snake case. [policy]\na.yaml:6:12: Name an owner. [policy]");
  }
}, 30_000);

it("keeps a policy from changing the model, and names one that cannot run", async () => {
  const folder = writeFiles({
    ...files,
    "clear.mjs": "export default ({ model }) => { model.attributes.length = 0; };",
    "throws.mjs": "export default async () => { throw new Error('Oops.'); };",
    "empty.mjs": "",
  });
  const load = (name) => loadRegistry(folder, { policies: [join(folder, name)] });
  expect((await load("clear.mjs")).model.attributes).not.toEqual([]);
  await expect(load("throws.mjs")).rejects.toThrow(/throws.mjs failed: Oops/);
  await expect(load("empty.mjs")).rejects.toThrow("must be a function");
  await expect(load("none.mjs")).rejects.toThrow("There is no policy");
});

it.each([
  [{ pattern: "(" }, "wrong-value"],
  [{ type: "int", pattern: "a" }, "conflict"],
  [{ maximum: 1 }, "conflict"],
  [{ type: "int", minimum: 2, maximum: 1 }, "conflict"],
])("refuses the limit %o", async (more, code) => {
  expect(await faults({ "a.yaml": { attributes: [attribute("acme.a", more)] } })).toMatchObject([{ code }]);
});

it("refuses a match on a value that a closed enum lacks", async () => {
  const attributes = [attribute("acme.a", { type: { ...enumOf("in"), closed: true } })];
  const spans = [span("acme.s", { match: { attributes: { "acme.a": "out" } }, attributes: [{ ref: "acme.a" }] })];
  expect(await faults({ "a.yaml": { attributes, spans } })).toMatchObject([{ code: "wrong-value" }]);
});
