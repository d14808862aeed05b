// Node loads each module in about half a millisecond, so on a small file that is most of a command's time.
// `scripts/bundle.js` therefore joins the modules of the commands that read spans into one, with V8's code cache.
import type { Script } from "node:vm";
import type { main } from "./index.js";

// An `import` of these would load every part that they otherwise load on first use.
const { readdirSync, readFileSync, statSync } = process.getBuiltinModule("node:fs");
const { createRequire } = process.getBuiltinModule("node:module");
const { fileURLToPath } = process.getBuiltinModule("node:url");
const vm = process.getBuiltinModule("node:vm");

const near = (path: string) => fileURLToPath(new URL(path, import.meta.url));

export const BUNDLED_COMMANDS = ["validate", "stats", "tree"];
export const BUNDLE = near("bundle.cjs");
export const CODE_CACHE = near("bundle.cache");

const modifiedAt = (path: string) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

/** In a checkout, `tsc` alone may have rebuilt a package since. An installed package has no build records. */
export function hasFreshBundle(): boolean {
  const bundledAt = modifiedAt(CODE_CACHE);
  const isOlder = (name: string) => modifiedAt(near(`../../${name}/dist/.tsbuildinfo`)) <= bundledAt;
  const folders = () => readdirSync(near("../.."), { withFileTypes: true }).filter((entry) => entry.isDirectory());
  return bundledAt > 0 && folders().every(({ name }) => isOlder(name));
}

/** V8 ignores a cache that another version of it wrote. */
export function loadBundle({ cached = true } = {}): { main: typeof main; script: Script } {
  const cachedData = cached ? readFileSync(CODE_CACHE) : undefined;
  const source = `(function (module, require, bundleUrl) {${readFileSync(BUNDLE, "utf8")}\n})`;
  const script = new vm.Script(source, { filename: BUNDLE, cachedData });
  const module = { exports: {} as { main: typeof main } };
  script.runInThisContext()(module, createRequire(BUNDLE), import.meta.url);
  return { main: module.exports.main, script };
}
