// Joins the modules of the commands that read spans, since loading hundreds one by one is most of a short run.
import { readFileSync, rmSync } from "node:fs";
import { join, relative, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const packages = fileURLToPath(new URL("../..", import.meta.url));
const outdir = join(packages, "cli/dist/bundle");

/** Libraries, the workspaces that these commands seldom need, and `common`, whose `UserError` must be one class. */
const LEFT_OUT = /^(?:[@a-z].*|#(?:common|registry|generator|authoring|records\/http))$/;

/** A module finds workers and data files by its own URL, so it keeps that, wherever its workspace is installed. */
function withOwnUrl({ path }) {
  const [workspace, , ...inDist] = relative(packages, path).split(sep);
  const dist =
    workspace === "cli" ? 'new URL("..", import.meta.url)' : `import.meta.resolve(${JSON.stringify(`#${workspace}`)})`;
  const url = `new URL(${JSON.stringify(inDist.join("/"))}, ${dist}).href`;
  return { contents: readFileSync(path, "utf8").replaceAll("import.meta.url", url) };
}

rmSync(outdir, { recursive: true, force: true });
await build({
  entryPoints: [join(packages, "cli/dist/index.js")],
  outdir,
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  minifyWhitespace: true,
  lineLimit: 200,
  plugins: [
    {
      name: "workspaces",
      setup({ onResolve, onLoad }) {
        onResolve({ filter: LEFT_OUT }, ({ importer }) => (importer ? { external: true } : undefined));
        onLoad({ filter: /\.js$/ }, withOwnUrl);
      },
    },
  ],
});
