import { posix } from "node:path";
import fc from "fast-check";
import MarkdownIt from "markdown-it";
import { expect, test } from "vitest";
import { loadRegistry } from "#registry";
import { loadAwkwardRegistry } from "../../test/support/awkward-registry.js";
import { emit } from "../src/targets/docs/index.js";
import { cell, inline, paragraphs } from "../src/targets/docs/markdown.js";

const markdown = new MarkdownIt({ html: true });
const conventions = await loadRegistry("ag2");
const pages = new Map(emit(conventions).map(({ path, text }) => [path, text]));

const tagsIn = (html) => new Set([...html.matchAll(/<([a-z]\w*)/gi)].map(([, tag]) => tag));

test("every definition has a heading, and every version but the first a guide", () => {
  for (const [section, entries] of Object.entries(conventions.model)) {
    for (const { registry, id } of entries)
      expect(pages.get(`${registry}/${section}.md`)).toContain(`\n## \`${id}\`\n`);
  }
  const guides = conventions.registries[0].versions.slice(1).map(({ version }) => `gen-ai/migration-${version}.md`);
  expect([...pages.keys()].filter((path) => path.includes("migration"))).toEqual(guides);
});

test("a guide gives old and new names, and says what cannot be undone", () => {
  expect(pages.get("gen-ai/migration-1.37.md")).toMatch(
    /`gen_ai\.system` becomes `gen_ai\.provider\.name`.* \| yes \|/,
  );
  expect(pages.get("gen-ai/migration-1.31.md")).toMatch(/`json_object` and `json_schema` merge.* \| no \|/);
});

test("every link leads to a page and a heading", () => {
  const anchors = (text) => [...text.matchAll(/^## `(.+)`$/gm)].map(([, id]) => id.replaceAll(".", ""));
  for (const [path, text] of pages) {
    for (const link of new Set(text.match(/(?<=\]\()[^)]+/g))) {
      const [file, anchor] = link.split("#");
      const target = pages.get(posix.join(posix.dirname(path), file));
      expect(target, link).toBeDefined();
      if (anchor) expect(anchors(target), link).toContain(anchor);
    }
  }
});

test("awkward text renders as text", async () => {
  const html = emit(await loadAwkwardRegistry())
    .filter(({ path }) => !/^(gen-ai|ag2)\//.test(path))
    .map(({ text }) => markdown.render(text))
    .join("");
  expect([...tagsIn(html)].sort().join(" ")).toBe("a code h1 h2 li p strong table tbody td th thead tr ul");
  expect(html).toContain("&lt;script&gt;alert(1)&lt;/script&gt; ![i](x) [j](javascript:k) é 漢 😀 # x: y");
  expect(html).toContain("<code>a | b</code>");
});

test("prose keeps its code spans, web links, paragraphs and lists", () => {
  expect(markdown.render(paragraphs("See [`a_b`](https://example.com/a).\n\nOr:\n- one\n  more\n- two"))).toBe(
    '<p>See <a href="https://example.com/a"><code>a_b</code></a>.</p>\n<p>Or:</p>\n' +
      "<ul>\n<li>\n<p>one more</p>\n</li>\n<li>\n<p>two</p>\n</li>\n</ul>\n",
  );
});

test("no prose leaves its paragraph or its table cell", () => {
  const pieces = [..."`\\|*_[]()<>#-+=~!&:.1a \n", "```", "<b>", "---", "](https://a.example)", "    "];
  const prose = fc.array(fc.constantFrom(...pieces), { maxLength: 14 }).map((parts) => parts.join(""));
  const property = fc.property(prose, (text) => {
    expect(["p", "code", "a"]).toEqual(expect.arrayContaining([...tagsIn(markdown.render(inline(text)))]));
    const table = markdown.render(`| a | b |\n|---|---|\n| ${cell(inline(text))} | last |`);
    expect(table).toContain("<td>last</td>");
  });
  fc.assert(property, { seed: 1, numRuns: 3000 });
});
