import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { UserError } from "#common";
import { type Diagnostic, suggest } from "./diagnostics.js";
import { locateRegistry, readManifest } from "./folder.js";
import type { Dependency, Manifest } from "./format/files.js";
import { placeOf } from "./source.js";

const BUILT_IN = ["gen-ai", "ag2"];

export interface LoadOptions {
  /** Folders to use for dependencies, each by its `name`, `schema_url` or `registry_path` in the manifest. */
  dependencies?: Record<string, string>;
}

/** A registry's place among the others, which its manifest alone decides. */
export interface Located {
  path: string;
  name: string;
  schemaUrl: string;
  builtIn: boolean;
  manifest?: Manifest;
  /** One of its dependencies, direct or not, could not be found. */
  incomplete: boolean;
}

function builtInPath(name: string): string {
  return fileURLToPath(new URL(`../../../schema/${name}`, import.meta.url));
}

/** A registry and all that it builds on, dependencies first. */
export function locateAll(registry: string, options: LoadOptions, diagnostics: Diagnostic[]): Located[] {
  const overrides = new Map(Object.entries(options.dependencies ?? {}));
  const unused = new Set(overrides.keys());
  const found = new Map<string, Located>();

  const visit = (path: string, trail: string[], declared?: Dependency): Located => {
    const manifest = readManifest(path, diagnostics);
    const missing = (manifest?.dependencies ?? []).filter((dependency) => {
      const key = namesOf(dependency).find((name) => overrides.has(name));
      unused.delete(key as string);
      const target = locateDependency(dependency, path, overrides.get(key as string));
      if (target === undefined) return true;
      if (![...trail, path].includes(target))
        return (found.get(target) ?? visit(target, [...trail, path], dependency)).incomplete;
      placeOf(dependency).report(
        "cycle",
        `The registry at ${target} depends on itself through this. Remove one dependency.`,
      );
      return true;
    });
    const located = { ...identify(path, manifest, declared), incomplete: missing.length > 0 };
    const namesake = [...found.values()].find(({ name }) => name === located.name);
    if (namesake) {
      const message = `The registries at ${namesake.path} and ${path} are both called "${located.name}". Rename one.`;
      (manifest ?? declared) && placeOf((manifest ?? declared) as Manifest, "name").report("duplicate", message);
    }
    found.set(path, located);
    return located;
  };

  visit(realpathSync(BUILT_IN.includes(registry) ? builtInPath(registry) : locateRegistry(registry)), []);
  const [stray] = unused;
  if (stray !== undefined && diagnostics.length === 0) {
    throw new UserError(
      `No dependency is called "${stray}". Give its name, schema_url or registry_path as the manifest does.`,
    );
  }
  return [...found.values()];
}

function namesOf({ name, schema_url, registry_path }: Dependency): string[] {
  return [name, schema_url, registry_path].filter((value) => value !== undefined);
}

function locateDependency(dependency: Dependency, from: string, override?: string): string | undefined {
  const { name = "", registry_path } = dependency;
  const path = override ?? (registry_path === undefined ? undefined : resolve(from, registry_path));
  if (path === undefined && BUILT_IN.includes(name)) return realpathSync(builtInPath(name));
  const flag = `--dependency ${namesOf(dependency)[0] ?? "NAME"}=FOLDER`;
  if (path === undefined) {
    const advice = suggest(
      name,
      BUILT_IN,
      `Name one that is built in (${BUILT_IN.join(", ")}), add "registry_path", or pass ${flag}.`,
    );
    return placeOf(dependency, "name").report(
      "missing-dependency",
      `This dependency is not built in and has no folder. ${advice}`,
    );
  }
  try {
    return realpathSync(locateRegistry(path));
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    const cause =
      existsSync(path) || override
        ? error.message
        : `There is no folder ${registry_path}; archives and git URLs are not fetched.`;
    return placeOf(dependency, "registry_path").report(
      "missing-dependency",
      `${cause} Correct the path, or pass ${flag}.`,
    );
  }
}

function identify(path: string, manifest?: Manifest, declared?: Dependency): Omit<Located, "incomplete"> {
  const { schema_url, schema_base_url = "", semconv_version } = manifest ?? {};
  const olderUrl = semconv_version && `${schema_base_url.replace(/\/$/, "")}/${semconv_version}`;
  if (manifest && !schema_url && !olderUrl) {
    placeOf(manifest).report(
      "missing-key",
      '"schema_url" is missing. Add one that ends in the version, such as https://example.com/schemas/1.0.0.',
    );
  }
  const schemaUrl = schema_url ?? olderUrl ?? declared?.schema_url ?? "";
  const folderName = basename(basename(path) === "model" ? dirname(path) : path);
  const fromUrl = /^\w+:\/\/(.+)\/[^/]+$/.exec(schemaUrl)?.[1];
  // A name goes into stamps such as `gen-ai@1.41,acme@2.0.0`, and into file names.
  const name = (manifest?.name ?? declared?.name ?? fromUrl ?? folderName).replace(/[\s,@/\\]+/g, "-");
  return {
    path,
    name,
    schemaUrl,
    manifest,
    builtIn: BUILT_IN.includes(name) && existsSync(join(path, "..", "gen-ai")),
  };
}
