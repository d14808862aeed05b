import { basename } from "node:path";
import { manifest, writeFiles } from "../../../test/support/registry.js";
import { loadRegistry, RegistryError } from "../src/index.js";

export const load = (files, options = {}) =>
  loadRegistry(writeFiles({ "manifest.yaml": manifest(), ...files }), options);

/** The diagnostics of a registry, each with `at` as file:line:column. */
export async function faults(files) {
  try {
    await load(files);
    return [];
  } catch (error) {
    if (!(error instanceof RegistryError)) throw error;
    return error.diagnostics.map(({ file, line, column, code, message }) => ({
      at: `${basename(file)}:${line}:${column}`,
      code,
      message,
    }));
  }
}

export const entry = (entries, id) => entries.find((other) => other.id === id);
export const levels = (signal) => Object.fromEntries(signal.attributes.map(({ key, level }) => [key, level]));
export const onGenAi = { "manifest.yaml": manifest("acme", [{ name: "ag2" }]) };
