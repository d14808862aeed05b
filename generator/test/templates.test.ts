import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, it } from "vitest";
import { loadRegistry } from "#registry";
import { spanwright } from "../../test/support/cli.js";
import { attribute, enumOf, manifest, required, span, writeFiles } from "../../test/support/registry.js";
import { render, templateTarget } from "../src/targets/templates.js";

const registry = {
  "registry/manifest.yaml": manifest(),
  "registry/spans.yaml": {
    attributes: [attribute("acme.order.id", { brief: "a < b" })],
    spans: [span("acme.refund", { attributes: [required("acme.order.id")] })],
  },
};
const LIST = "{{#each spans}}\n{{type}} {{kind}}{{#each attributes}} {{key}} {{type}} {{brief}}{{/each}}\n{{/each}}\n";

it("renders a folder that the config names, however its files were saved", async () => {
  const cwd = writeFiles({
    ...registry,
    "My Templates/sub/list.txt.hbs": `\uFEFF${LIST.replaceAll("\n", "\r\n")}`,
    "spanwright.config.yaml": { registry: "registry", out: "out", target: ["./My Templates", "Docs"] },
  });

  expect(await spanwright(["generate"], { cwd })).toMatchObject({ status: 0, stderr: "" });
  expect(readFileSync(join(cwd, "out/sub/list.txt"), "utf8")).toBe("acme.refund internal acme.order.id string a < b\n");
  expect(readFileSync(join(cwd, "out/.spanwright-files.json"), "utf8")).not.toContain(cwd);
});

it("shows notes, examples and limits, and nothing where there are none", async () => {
  const attributes = [
    attribute("acme.a", { note: "More.", examples: ["x"], pattern: "^x" }),
    attribute("acme.b", { type: "int", minimum: 0, maximum: 9 }),
    attribute("acme.c", { type: { ...enumOf("on"), closed: true } }),
  ];
  const conventions = await loadRegistry(writeFiles({ "manifest.yaml": manifest(), "a.yaml": { attributes } }));
  const template = "{{#each attributes}}{{note}},{{examples}},{{pattern}},{{minimum}},{{maximum}},{{closed}} {{/each}}";
  const [{ text }] = await templateTarget(writeFiles({ "a.hbs": template })).emit(conventions, {});

  expect(text).toBe("More.,x,^x,,,false ,,,0,9,false ,,,,,true ");
});

it.each([
  [{ "mine/a.hbs": "\n{{stmap}}" }, /a\.hbs: "stmap" not defined at 2:/],
  [{ "mine/a.hbs": "{{#each spans}}" }, /a\.hbs: Parse error on line 1/],
  [{ "mine/a.txt": "" }, /mine is not a folder with a NAME\.hbs/],
])("names the fault in %j", async (files, message) => {
  const cwd = writeFiles({ ...registry, ...files });
  const result = await spanwright(["generate", "--registry", "registry", "--target", "./mine"], { cwd });

  expect(result).toMatchObject({ status: 2, stderr: expect.stringMatching(message) });
});

it("gives fields their newest names, and the keys and values of the chosen version", async () => {
  const template = `{{#each builders}}{{#if (eq name "chat")}}{{#each required}}{{snake name}} {{key}} {{json values}}{{/each}}{{/if}}{{/each}}`;
  const [{ text }] = await templateTarget(writeFiles({ "a.hbs": template })).emit(await loadRegistry("gen-ai"), {
    semconv: "1.36",
  });

  expect(text).toMatch(/^provider_name gen_ai\.system .*\{"from":"x_ai","to":"xai"\}/);
});

it("makes legal and distinct identifiers, and harmless comments, of any text", () => {
  const template = '{{reserve "for"}}{{#each texts}}{{snake this}} {{snake this}} {{comment this}}\n{{/each}}';
  const file = join(writeFiles({ "a.hbs": template }), "a.hbs");
  const unit = fc.oneof(
    fc.constantFrom("for", "*/", "\n", '"', "\\", "_", "1", "ﬁ", "fi"),
    fc.string({ unit: "binary", maxLength: 1 }),
  );
  const property = fc.property(fc.uniqueArray(fc.string({ unit, maxLength: 4 })), (texts) => {
    const lines = render(file, { texts }).split("\n").slice(0, -1);
    for (const line of lines) expect(line).toMatch(/^(?!for )(\p{L}[\p{L}\d_]*) \1 (?!.*(\*\/|"))/u);
    expect(new Set(lines.map((line) => line.split(" ")[0])).size).toBe(texts.length);
  });
  fc.assert(property, { seed: 4, numRuns: 100 });
});
