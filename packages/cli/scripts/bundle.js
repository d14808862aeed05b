// Writes what src/bundle.ts loads. It runs after `tsc -b`.
import { execFileSync } from "node:child_process";
import { readFileSync, rmSync } from "node:fs";
import { basename, dirname, join, relative, sep } from "node:path";
import { build } from "esbuild";
import { BUNDLE, BUNDLED_COMMANDS, CODE_CACHE } from "../dist/bundle.js";

/** These load on every run. Other libraries load on demand, from where they are installed. */
const INLINED = { commander: "LICENSE", "fastest-levenshtein": "LICENSE.md" };

const dist = dirname(BUNDLE);

/** Each module keeps its own URL, by which it finds workers and data files. */
function load({ path }) {
  const isOtherCommand = dirname(path) === join(dist, "commands") && !BUNDLED_COMMANDS.includes(basename(path, ".js"));
  const url = `new URL(${JSON.stringify(relative(dist, path).replaceAll(sep, "/"))}, bundleUrl).href`;
  return { contents: isOtherCommand ? "" : readFileSync(path, "utf8").replaceAll("import.meta.url", url) };
}

function licenceOf([name, file]) {
  return `/*! ${name}\n${readFileSync(join(dist, "../../../node_modules", name, file), "utf8")}*/`;
}

rmSync(CODE_CACHE, { force: true });
await build({
  entryPoints: [join(dist, "index.js")],
  outfile: BUNDLE,
  bundle: true,
  minifyWhitespace: true,
  lineLimit: 200,
  platform: "node",
  format: "cjs",
  supported: { "dynamic-import": false },
  footer: { js: Object.entries(INLINED).map(licenceOf).join("\n") },
  plugins: [
    {
      name: "spanwright",
      setup({ onResolve, onLoad }) {
        onResolve({ filter: /^[@a-z]/ }, ({ path, kind }) =>
          kind === "entry-point" || path in INLINED ? undefined : { external: true },
        );
        onLoad({ filter: /\.js$/ }, load);
      },
    },
  ],
});
// In a process of its own, so that what the commands print is not shown.
execFileSync(process.execPath, [join(dist, "../scripts/code-cache.js")], { stdio: ["ignore", "pipe", "inherit"] });
