// Writes a `.cjs` twin of each compiled module, for loaders that cannot `require` an ES module, such as Jest's.
// Node and bundlers never load these: the export maps give them the ES modules, so a program has one copy.
import { readFileSync } from "node:fs";
import { dirname, posix, relative, sep } from "node:path";
import { build } from "esbuild";
import { globSync } from "tinyglobby";

const { imports } = JSON.parse(readFileSync("package.json", "utf8"));

function twinOf({ path, importer }) {
  const target =
    path in imports ? `./${posix.normalize(relative(dirname(importer), imports[path]).replaceAll(sep, "/"))}` : path;
  return target.startsWith(".") ? target.replace(/\.js$/, ".cjs") : target;
}

await build({
  entryPoints: globSync(["{generator,packages/*}/dist/**/*.js", "!packages/cli/**", "!**/{vitest,worker}.js"]),
  outbase: ".",
  outdir: ".",
  outExtension: { ".js": ".cjs" },
  format: "cjs",
  platform: "node",
  supported: { "dynamic-import": false },
  // Worker threads are outside such a loader, so a module gives them the URL of its ES twin.
  define: { "import.meta.url": "moduleUrl" },
  banner: {
    js: '"use strict"; const moduleUrl = require("node:url").pathToFileURL(__filename.slice(0, -3) + "js").href;',
  },
  // Bundling is what lets a plugin rewrite imports. Every import stays one.
  bundle: true,
  plugins: [
    {
      name: "twins",
      setup: ({ onResolve }) =>
        onResolve({ filter: /./ }, (request) =>
          request.importer ? { path: twinOf(request), external: true } : undefined,
        ),
    },
  ],
});
