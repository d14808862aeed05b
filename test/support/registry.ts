import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { stringify } from "yaml";
import { scratch } from "./paths.js";

/** Writes files into a folder and gives its path. A value that is not text is written as YAML; `undefined` is skipped. */
export function writeFiles(files, folder = scratch()) {
  for (const [name, content] of Object.entries(files)) {
    if (content === undefined) continue;
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), typeof content === "string" ? content : stringify(content));
  }
  return folder;
}

export function manifest(name = "acme", dependencies = []) {
  return { name, schema_url: `https://${name}.example/schemas/1.0.0`, prefixes: [`${name}.`], dependencies };
}

export const attribute = (key, more = {}) => ({
  key,
  type: "string",
  stability: "stable",
  brief: `About ${key}.`,
  ...more,
});
export const span = (type, more = {}) => ({
  type,
  kind: "internal",
  stability: "stable",
  brief: `About ${type}.`,
  ...more,
});
export const enumOf = (...values) => ({ members: values.map((value) => ({ id: String(value), value })) });
export const required = (ref) => ({ ref, requirement_level: "required" });
