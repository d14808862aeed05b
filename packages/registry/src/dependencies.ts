import { existsSync, realpathSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, dirname, resolve } from "node:path";
import { UserError } from "#common";
import { BUILT_IN_REGISTRIES } from "#model";
import { type Diagnostic, suggest } from "./diagnostics.js";
import { locateRegistry, readManifest } from "./folder.js";
import type { Dependency, Manifest } from "./format/files.js";
import { placeOf } from "./source.js";

export interface LoadOptions {
  /** Folders to use for dependencies, each by its `name`, `schema_url` or `registry_path` in the manifest. */
  dependencies?: Record<string, string>;
  /** Where else to look for a dependency whose folder does not exist. */
  fallback?(missing: string): string;
}

/** A registry's place among the others, which its manifest alone decides. */
export interface Located {
  path: string;
  name: string;
  schemaUrl: string;
  builtIn: boolean;
  /** Its versions are written by hand, and are not its package's. */
  manual: boolean;
  manifest?: Manifest;
  dependencies: Located[];
  /** One of its dependencies, direct or not, could not be found. */
  incomplete: boolean;
}

function builtInPath(name: string): string {
  return dirname(createRequire(import.meta.url).resolve(`#schema/${name}`));
}

/** A registry and all that it builds on, dependencies first. */
export function locateAll(registry: string, options: LoadOptions, diagnostics: Diagnostic[]): Located[] {
  const overrides = new Map(Object.entries(options.dependencies ?? {}));
  const unused = new Set(overrides.keys());
  const found = new Map<string, Located>();

  const follow = (dependency: Dependency, trail: string[]): Located | undefined => {
    const key = namesOf(dependency).find((name) => overrides.has(name)) ?? "";
    unused.delete(key);
    const path = locateDependency(
      dependency,
      overrides.get(key) ?? declaredPath(dependency, trail.at(-1) as string, options),
    );
    if (path === undefined) return undefined;
    if (!trail.includes(path)) return found.get(path) ?? visit(path, trail, dependency);
    return placeOf(dependency).report(
      "cycle",
      `Registries depend on each other: ${[...trail, path].join(" -> ")}. Remove one dependency.`,
    );
  };

  const visit = (path: string, trail: string[], declared?: Dependency): Located => {
    const manifest = readManifest(path, diagnostics);
    const followed = (manifest?.dependencies ?? []).map((dependency) => follow(dependency, [...trail, path]));
    const located: Located = {
      path,
      manifest,
      ...identify(path, manifest, declared),
      builtIn: BUILT_IN_REGISTRIES.some((name) => builtInPath(name) === path),
      manual: manifest?.versioning === "manual",
      dependencies: followed.filter((dependency) => dependency !== undefined),
      incomplete: followed.some((dependency) => dependency?.incomplete ?? true),
    };
    const namesake = [...found.values()].find(({ name }) => name === located.name);
    const naming = manifest ?? declared;
    if (namesake && naming) {
      placeOf(naming, "name").report(
        "duplicate",
        `The registry at ${namesake.path} is called "${located.name}" too. Rename one.`,
      );
    }
    found.set(path, located);
    return located;
  };

  visit(resolveRegistryPath(registry), []);
  const [stray] = unused;
  if (stray !== undefined && diagnostics.length === 0) {
    throw new UserError(
      `No dependency is called "${stray}". Give its name, schema_url or registry_path as in the manifest.`,
    );
  }
  return [...found.values()];
}

/** The folder of a registry that is given by its path or built-in name. */
export function resolveRegistryPath(registry: string): string {
  return BUILT_IN_REGISTRIES.includes(registry) ? builtInPath(registry) : realpathSync(locateRegistry(registry));
}

function namesOf({ name, schema_url, registry_path }: Dependency): string[] {
  return [name, schema_url, registry_path].filter((value) => value !== undefined);
}

function declaredPath(
  { name = "", registry_path }: Dependency,
  from: string,
  { fallback }: LoadOptions,
): string | undefined {
  if (registry_path === undefined) return BUILT_IN_REGISTRIES.includes(name) ? builtInPath(name) : undefined;
  const path = resolve(from, registry_path);
  return fallback && !existsSync(path) ? fallback(path) : path;
}

function locateDependency(dependency: Dependency, path: string | undefined): string | undefined {
  const override = `pass --dependency ${namesOf(dependency)[0] ?? "NAME"}=FOLDER`;
  if (path === undefined) {
    const advice = suggest(
      dependency.name ?? "",
      BUILT_IN_REGISTRIES,
      `Name ${BUILT_IN_REGISTRIES.join(" or ")}, add "registry_path", or ${override}.`,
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
    const remote = /:\/\/|\.(zip|tar\.gz)/.test(dependency.registry_path ?? "") && !existsSync(path);
    const message = remote
      ? `Archives and git URLs are not fetched. Download it, and ${override}.`
      : `${error.message} Correct the path, or ${override}.`;
    return placeOf(dependency, "registry_path").report("missing-dependency", message);
  }
}

function identify(path: string, manifest?: Manifest, declared?: Dependency): Pick<Located, "name" | "schemaUrl"> {
  const { schema_url, schema_base_url = "", semconv_version } = manifest ?? {};
  const olderUrl = semconv_version && `${schema_base_url.replace(/\/$/, "")}/${semconv_version}`;
  const advice = "one that ends in the version, such as https://example.com/schemas/1.0.0.";
  if (manifest && !schema_url && !olderUrl)
    placeOf(manifest).report("missing-key", `"schema_url" is missing. Add ${advice}`);
  if (manifest && schema_url && !/[^/:]\/[^/]/.test(schema_url)) {
    placeOf(manifest, "schema_url").report("wrong-value", `This URL has no path. Write ${advice}`);
  }
  const schemaUrl = schema_url ?? olderUrl ?? declared?.schema_url ?? "";
  const folderName = basename(basename(path) === "model" ? dirname(path) : path);
  const fromUrl = /^\w+:\/\/(.+)\/[^/]+$/.exec(schemaUrl)?.[1];
  // A name goes into stamps such as `gen-ai@1.41,acme@2.0.0`, and into file names.
  const name = (manifest?.name ?? declared?.name ?? fromUrl ?? folderName).replace(/[\s,@/\\]+/g, "-");
  return { name, schemaUrl };
}
