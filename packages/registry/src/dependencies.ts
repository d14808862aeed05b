import { existsSync, realpathSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, dirname, join } from "node:path";
import { UserError } from "#common";
import { BUILT_IN_REGISTRIES } from "#model";
import { type Diagnostic, suggest } from "./diagnostics.js";
import { Pins } from "./fetch/pins.js";
import { folderOf, hasDefinitions, locateRegistry, readManifest } from "./folder.js";
import type { Dependency, Manifest } from "./format/files.js";
import { type Lock, readLock } from "./history/lock.js";
import { type Position, placeOf } from "./source.js";

export interface LoadOptions {
  /** Folders to use for dependencies, each by its `name`, `schema_url` or `registry_path` in the manifest. */
  dependencies?: Record<string, string>;
  /** Paths of modules, each with a `Policy` as its default export. */
  policies?: string[];
  /** Where else to look for a dependency whose folder does not exist. */
  fallback?(missing: string): string;
  /** Takes each dependency back to the version that the lock names, by undoing its later changes. */
  asReleased?: boolean;
}

/** A registry's place among the others, which its manifest and its lock alone decide. */
export interface Located {
  /** Its folder, or one of the files of a release by Weaver. */
  path: string;
  /** Where its definitions are, which for such a release is the resolved file. */
  definitionsPath: string;
  name: string;
  schemaUrl: string;
  builtIn: boolean;
  /** Its versions are written by hand, and are not its package's. */
  manual: boolean;
  manifest?: Manifest;
  /** Its last release. */
  lock?: Lock;
  dependencies: Located[];
  /** One of its dependencies, direct or not, could not be found. */
  incomplete: boolean;
}

function builtInPath(name: string): string {
  return dirname(createRequire(import.meta.url).resolve(`#schema/${name}`));
}

/** The folder of a registry that is given by its path or built-in name. */
export function resolveRegistryPath(registry: string): string {
  return BUILT_IN_REGISTRIES.includes(registry) ? builtInPath(registry) : realpathSync(locateRegistry(registry));
}

/** Finds a registry and all that it builds on, and fetches what is not on this machine. */
export class Locator {
  readonly pins = new Pins();
  readonly #options: LoadOptions;
  readonly #diagnostics: Diagnostic[];
  readonly #overrides: Map<string, string>;
  readonly #unusedOverrides: Set<string>;
  readonly #found = new Map<string, Located>();

  constructor(options: LoadOptions, diagnostics: Diagnostic[]) {
    this.#options = options;
    this.#diagnostics = diagnostics;
    this.#overrides = new Map(Object.entries(options.dependencies ?? {}));
    this.#unusedOverrides = new Set(this.#overrides.keys());
  }

  /** Dependencies come first. */
  async locateAll(registry: string): Promise<Located[]> {
    await this.#visit(resolveRegistryPath(registry), []);
    const [stray] = this.#unusedOverrides;
    if (stray !== undefined && this.#diagnostics.length === 0) {
      throw new UserError(
        `No dependency is called "${stray}". Give its name, schema_url or registry_path as in the manifest.`,
      );
    }
    return [...this.#found.values()];
  }

  async #visit(path: string, trail: string[], declared?: Dependency): Promise<Located> {
    const manifest = readManifest(path, this.#diagnostics);
    const { lock, pins } = readLock(path, this.#diagnostics);
    this.pins.adopt(pins);
    const resolvedFile = manifest && (await this.#findResolvedFile(manifest, path, declared));
    const followed: (Located | undefined)[] = [];
    // A resolved file has all that it takes from its dependencies.
    for (const dependency of resolvedFile ? [] : (manifest?.dependencies ?? []))
      followed.push(await this.#follow(dependency, [...trail, path]));
    const located: Located = {
      path,
      definitionsPath: resolvedFile ?? path,
      manifest,
      lock,
      ...identify(path, manifest, declared),
      builtIn: BUILT_IN_REGISTRIES.some((name) => builtInPath(name) === path),
      manual: manifest?.versioning === "manual",
      dependencies: followed.filter((dependency) => dependency !== undefined),
      incomplete: followed.some((dependency) => dependency?.incomplete ?? true),
    };
    const namesake = [...this.#found.values()].find(({ name }) => name === located.name);
    const naming = manifest ?? declared;
    if (namesake && naming) {
      placeOf(naming, "name").report(
        "duplicate",
        `The registry at ${namesake.path} is called "${located.name}" too. Rename one.`,
      );
    }
    this.#found.set(path, located);
    return located;
  }

  async #follow(dependency: Dependency, trail: string[]): Promise<Located | undefined> {
    const path = await this.#find(dependency, folderOf(trail.at(-1) as string));
    if (path === undefined) return undefined;
    if (!trail.includes(path)) return this.#found.get(path) ?? this.#visit(path, trail, dependency);
    return placeOf(dependency).report(
      "cycle",
      `Registries depend on each other: ${[...trail, path].join(" -> ")}. Remove one dependency.`,
    );
  }

  async #find(dependency: Dependency, from: string): Promise<string | undefined> {
    const { name = "", schema_url, registry_path } = dependency;
    const names = [dependency.name, schema_url, registry_path].filter((value) => value !== undefined);
    const key = names.find((other) => this.#overrides.has(other)) ?? "";
    this.#unusedOverrides.delete(key);
    const override = `pass --dependency ${names[0] ?? "NAME"}=FOLDER`;
    const given = this.#overrides.get(key);
    if (given !== undefined) this.pins.keep(registry_path);
    else if (registry_path === undefined) {
      if (BUILT_IN_REGISTRIES.includes(name)) return builtInPath(name);
      const advice = `Name ${BUILT_IN_REGISTRIES.join(" or ")}, add "registry_path", or ${override}.`;
      return placeOf(dependency, "name").report(
        "missing-dependency",
        `This dependency is not built in and has no folder. ${suggest(name, BUILT_IN_REGISTRIES, advice)}`,
      );
    }
    return reportingAt(placeOf(dependency, "registry_path"), `Correct the path, or ${override}.`, async () => {
      const path = given ?? (await this.pins.locate(registry_path as string, from, this.#options.fallback));
      return realpathSync(locateRegistry(path));
    });
  }

  /** A published manifest names its resolved file by where it is served. A copy beside the manifest will do. */
  async #findResolvedFile(manifest: Manifest, path: string, declared?: Dependency): Promise<string | undefined> {
    const uri = manifest.resolved_registry_uri ?? manifest.resolved_schema_uri;
    if (uri === undefined) return undefined;
    const beside = join(folderOf(path), basename(uri));
    if (existsSync(beside)) return beside;
    if (hasDefinitions(path)) return path;
    const origin = /^https?:\/\/.+\.ya?ml$/i.exec(declared?.registry_path ?? "")?.[0];
    const address = origin ? new URL(uri, origin).href : uri;
    return reportingAt(placeOf(manifest), `Put ${basename(uri)} beside the manifest.`, async () =>
      locateRegistry(await this.pins.locate(address, folderOf(path))),
    );
  }
}

async function reportingAt(place: Position, advice: string, find: () => Promise<string>): Promise<string | undefined> {
  try {
    return await find();
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return place.report("missing-dependency", `${error.message} ${advice}`);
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
