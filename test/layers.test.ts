import { existsSync, readdirSync, readFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { dirname, join } from "node:path";
import { build } from "esbuild";
import { globSync } from "tinyglobby";
import { expect, test } from "vitest";
import { root } from "./support/paths.js";

/** A workspace may import only those in the rows above its own. */
const LAYERS = [
  ["common", "runtime"],
  ["model", "records"],
  ["registry", "providers"],
  ["generator"],
  ["conventions"],
  ["mirror", "shims"],
  ["traces"],
  ["validate", "middleware", "hub"],
  ["inspect", "adapters", "authoring"],
  ["cli"],
];
const layerOf = (name) => LAYERS.findIndex((layer) => layer.includes(name));
const folderOf = (name) => join(root, name === "generator" ? name : `packages/${name}`);
const manifest = (folder) => JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));

/** The packages that a workspace's source imports, with siblings as `@spanwright/<name>`. */
function importsOf(name) {
  const sources = globSync("src/**/*.{ts,tsx}", { cwd: folderOf(name), absolute: true });
  const text = sources.map((file) => readFileSync(file, "utf8")).join("\n");
  const specifiers = [...text.matchAll(/(?:^(?:import|export|\}).* from |\bimport\()"([^."][^"]*)"/gm)].map(
    (match) => match[1],
  );
  const packages = specifiers
    .filter((id) => !isBuiltin(id))
    .map((id) => /^(@[^/]+\/)?[^/]+/.exec(id.replace("#", "@spanwright/"))[0]);
  return [...new Set(packages)].sort();
}

test("every workspace has a layer", () => {
  expect(LAYERS.flat().sort()).toEqual([...readdirSync(join(root, "packages")), "generator"].sort());
});

test.each(LAYERS.flat())("%s imports only from earlier layers, and only what it and the root declare", (name) => {
  const own = manifest(folderOf(name));
  const umbrella = manifest(root);
  // The build bundles Preact into the page, so users do not install it.
  for (const id of importsOf(name).filter((id) => id !== "preact")) {
    expect({ ...own.dependencies, ...own.peerDependencies }).toHaveProperty([id]);
    if (id.startsWith("@spanwright/")) expect(layerOf(id.split("/")[1]), id).toBeLessThan(layerOf(name));
    else expect({ ...umbrella.dependencies, ...umbrella.peerDependencies }).toHaveProperty([id]);
  }
});

const adapters = globSync("*/index.ts", { cwd: join(folderOf("adapters"), "src") }).map(
  (file) => `adapters/${file.split("/")[0]}`,
);

test.each(["runtime", "conventions", "middleware", "hub", "mirror", "shims", ...adapters])(
  "an application that imports spanwright/%s loads no YAML, Ajv, SDK or Node module",
  async (entry) => {
    const { metafile } = await build({
      stdin: { contents: `export * from "spanwright/${entry}";`, resolveDir: root },
      bundle: true,
      write: false,
      metafile: true,
      format: "esm",
      platform: "browser",
      external: ["@opentelemetry/api"],
      absWorkingDir: root,
    });
    const foreign = Object.keys(metafile.inputs).filter((file) => /node_modules|^generator|\/registry\//.test(file));
    expect(foreign.filter((file) => !file.includes("fastest-levenshtein"))).toEqual([]);
  },
);

test("no files import each other's values in a cycle", () => {
  const valueImport = /^(?:import|export) (?!type )(?:[^;]*? from )?"(\.[^"]+)\.js";/gm;
  const finished = new Set();
  const cycles = [];
  const visit = (file, trail) => {
    if (trail.includes(file)) cycles.push([...trail.slice(trail.indexOf(file)), file].join(" -> "));
    if (trail.includes(file) || finished.has(file) || !existsSync(join(root, file))) return;
    for (const [, path] of readFileSync(join(root, file), "utf8").matchAll(valueImport)) {
      for (const ending of ["ts", "tsx"]) visit(join(dirname(file), `${path}.${ending}`), [...trail, file]);
    }
    finished.add(file);
  };
  for (const file of globSync("{generator,packages/*}/src/**/*.{ts,tsx}", { cwd: root })) visit(file, []);
  expect(finished.size).toBeGreaterThan(100);
  expect(cycles).toEqual([]);
});
