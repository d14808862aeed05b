// The one list of what users may import, and the `exports` and `imports` maps of every package.json that follow from it.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { globSync } from "tinyglobby";

const root = fileURLToPath(new URL("..", import.meta.url));
const read = (path) => readFileSync(join(root, path), "utf8");
const find = (patterns) => globSync(patterns, { cwd: root, ignore: ["**/node_modules/**"] }).sort();

/** Each is imported as `spanwright/ENTRY`, or as `@spanwright/ENTRY` from the separate packages. */
export const PUBLIC_ENTRIES = [
  ...find("packages/adapters/src/*/index.ts").map((path) => `adapters/${path.split("/")[3]}`),
  "conventions",
  "conventions/constants",
  "conventions/data",
  "conventions/events",
  "conventions/metrics",
  "conventions/record.schema.json",
  "conventions/records",
  "conventions/spans",
  "conventions/validators",
  "generator",
  "hub",
  "inspect",
  "middleware",
  "mirror",
  "model",
  "records",
  "registry",
  "runtime",
  "runtime/codegen-v1",
  "runtime/folder",
  "shims",
  "shims/migrate",
  "validate",
  "validate/vitest",
];

/** What workspaces and tests import from each other, as `#ENTRY`. `#schema/NAME` is a built-in registry, not a module. */
function internalEntries() {
  const sources = find(["{generator,packages/*}/{src,test}/**/*.{ts,tsx,js}", "test/**/*.{ts,js}"]).map(read);
  const entries = sources.flatMap((text) => [...text.matchAll(/(?:from |import\(?|resolve\() ?"#([a-z][\w/.-]*)"/g)]);
  return [...new Set(entries.map((match) => match[1]))].filter((entry) => !entry.startsWith("schema/")).sort();
}

/** Where an entry's `index.ts` gives siblings more than users should have, a `public.ts` beside it serves users. */
function locate(entry, isPublic) {
  const [workspace, ...rest] = entry.split("/");
  const folder = workspace === "generator" ? workspace : `packages/${workspace}`;
  const path = rest.join("/");
  const names = [...(isPublic ? [`${path}/public.ts`] : []), `${path}/index.ts`, `${path}.ts`];
  const source = [...names, `generated/${path}.ts`, `generated/${path}/index.ts`, `generated/${path}`]
    .map((name) => `src/${name}`.replace("//", "/"))
    .find((name) => existsSync(join(root, folder, name)));
  if (!source) throw new Error(`No file in ${folder}/src serves the entry "${entry}".`);
  return { entry, folder, subpath: [".", ...rest].join("/"), file: source.replace(/^src(.*)\.ts$/, "dist$1.js") };
}

/** `require` is reached only by a loader that knows none of the conditions before it. See commonjs.js. */
function withCommonJs(file) {
  if (!file.endsWith(".js") || file.endsWith("vitest.js")) return file;
  const [types, twin] = [".d.ts", ".cjs"].map((ending) => file.replace(/\.js$/, ending));
  return { types, import: file, module: file, "module-sync": file, require: twin };
}

/** Each manifest's path, with the text that it should have. */
export function manifests() {
  const published = PUBLIC_ENTRIES.map((entry) => locate(entry, true));
  const internal = internalEntries().map((entry) => locate(entry, false));
  const mapOf = (entries, pair) => Object.fromEntries(entries.map(pair));
  const updated = (path, change) => {
    const manifest = JSON.parse(read(path));
    return { path: join(root, path), text: `${JSON.stringify({ ...manifest, ...change(manifest) }, null, 2)}\n` };
  };

  const umbrella = updated("package.json", () => ({
    exports: mapOf(published, ({ entry, folder, file }) => [`./${entry}`, withCommonJs(`./${folder}/${file}`)]),
    imports: {
      ...mapOf(internal, ({ entry, folder, file }) => [`#${entry}`, `./${folder}/${file}`]),
      "#schema/*": "./schema/*/manifest.yaml",
    },
  }));
  const workspaces = find("{generator,packages/*}/package.json").map((path) => {
    const own = (entries) => entries.filter(({ folder }) => path === `${folder}/package.json`);
    return updated(path, ({ imports }) => ({
      exports: {
        ...mapOf(own(published), ({ subpath, file }) => [subpath, `./${file}`]),
        ...mapOf(own(internal), ({ subpath, file }) => [`${subpath}/internal`, `./${file}`]),
      },
      imports: { ...imports, "#*": "@spanwright/*/internal" },
    }));
  });
  return [umbrella, ...workspaces];
}
