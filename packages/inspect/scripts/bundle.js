// Joins the page's modules and Preact into the one script and style sheet that `view` writes, as a page from disk can load no other.
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const near = (path) => fileURLToPath(new URL(path, import.meta.url));

await build({
  entryPoints: [near("../dist/page/main.js"), near("../src/page/styles/index.css")],
  outdir: near("../dist"),
  entryNames: "page.bundle",
  bundle: true,
  minify: true,
  format: "esm",
  banner: { js: `/*! Preact\n${readFileSync(near("../../../node_modules/preact/LICENSE"), "utf8")}*/` },
});
