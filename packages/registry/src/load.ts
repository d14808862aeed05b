import { refuseUnknownOptions } from "#common";
import type { Change, Conventions, Model, Registry } from "#model";
import { checkJsonSchemas } from "./check/attributes.js";
import { checkDefinitions } from "./check/index.js";
import { type Composition, compose, EMPTY, visibleModel } from "./compose.js";
import { type LoadOptions, type Located, locateAll } from "./dependencies.js";
import { type Diagnostic, RegistryError } from "./diagnostics.js";
import { readFolder } from "./folder.js";
import { resolveHistory } from "./history/index.js";
import { formatLock, type Lock, readLock, releasedDefinitions, snapshot } from "./history/lock.js";
import { same } from "./json.js";
import type { Owner } from "./resolve/context.js";
import { placeOf } from "./source.js";

/** A registry as its author's tools see it. */
export interface RegistryState {
  conventions: Conventions;
  folder: string;
  /** The files that a release edits. */
  manifestFile?: string;
  versionsFile?: string;
  /** As the manifest has it. */
  schemaUrl: string;
  /** Its versions are written by hand, and are not its package's. */
  manual: boolean;
  /** The versions in versions.yaml. */
  listed: string[];
  /** Those of them that come after the last release. */
  ahead: string[];
  released?: { packageVersion: string; model: Model; dependencies: string[] };
  /** What versions.yaml says has changed since the release. */
  declared: Change[];
  /** The text of a lock file that records the present state as released. */
  lock(packageVersion: string): string;
}

/** What loading one registry leaves for the next. */
interface Progress {
  composition: Composition;
  registries: Registry[];
  diagnostics: Diagnostic[];
}

/** Loads a registry, by its folder or built-in name, with all that it builds on. Throws a `RegistryError` for faults. */
export async function loadRegistry(registry: string, options: LoadOptions = {}): Promise<Conventions> {
  return (await loadRegistryState(registry, options)).conventions;
}

export async function loadRegistryState(registry: string, options: LoadOptions = {}): Promise<RegistryState> {
  refuseUnknownOptions(options, { dependencies: true, fallback: true });
  const progress: Progress = { composition: EMPTY, registries: [], diagnostics: [] };
  const all = locateAll(registry, options, progress.diagnostics);
  const folders = all.map(({ path }) => path);
  let state: RegistryState | undefined;
  for (const located of all) state = await loadOne(located, folders, progress);
  if (!state || progress.diagnostics.length > 0) throw new RegistryError(progress.diagnostics);
  return state;
}

/** The folders of a registry and its dependencies. */
export async function registryFolders(registry: string, options: LoadOptions = {}): Promise<string[]> {
  return locateAll(registry, options, []).map(({ path }) => path);
}

async function loadOne(located: Located, folders: string[], progress: Progress): Promise<RegistryState> {
  const { composition: base, registries: dependencies, diagnostics } = progress;
  const { path, name, manifest } = located;
  const folder = readFolder(path, folders, diagnostics);
  const { definitions, history } = folder;
  const prefixes = manifest?.prefixes ?? [];
  const mayBeDefined = (id: string) => located.incomplete || folder.unparsed.some((text) => text.includes(id));
  const owner = { name, prefixes, mayBeDefined, successorOf: (id: string) => successorIn(dependencies, id) };

  const resolved = compose(definitions, owner, located, base);
  checkDefinitions(definitions, owner, resolved);
  if (!located.builtIn) await checkJsonSchemas(definitions.attributes);
  const model = visibleModel(resolved);

  const lock = readLock(path, diagnostics);
  const unchanged = lock && same([lock.prefixes, lock.model], [prefixes, snapshot(definitions)]);
  const release = lock && { lock, model: unchanged ? model : releasedModel(lock, owner, located, progress) };
  const { registry, declared } = resolveHistory({ located, folder, owner, dependencies, resolved, model, release });
  const registries = [...dependencies, registry];
  Object.assign(progress, { composition: resolved, registries });

  const versions = history?.versions ?? [];
  const listed = versions.map(({ version }) => version);
  return {
    conventions: { registries, model },
    folder: path,
    manifestFile: manifest && placeOf(manifest).source.path,
    versionsFile: history && placeOf(history).source.path,
    schemaUrl: located.schemaUrl,
    manual: located.manual,
    listed,
    ahead: lock ? listed.slice(lock.versions.length) : [],
    released: release && {
      packageVersion: release.lock.package_version,
      model: release.model,
      dependencies: Object.keys(release.lock.dependencies),
    },
    declared,
    lock: (packageVersion) => formatLock({ name, packageVersion, dependencies, versions, prefixes, definitions }),
  };
}

function successorIn(registries: Registry[], id: string): string | undefined {
  const changes = registries.flatMap(({ versions }) => versions).flatMap((version) => version.changes);
  const now = changes.reduce((name, change) => (change.op === "rename" && change.from === name ? change.to : name), id);
  return now === id ? undefined : now;
}

function releasedModel(lock: Lock, owner: Owner, located: Located, { composition, registries }: Progress): Model {
  const definitions = releasedDefinitions(lock, registries, composition.model);
  return visibleModel(compose(definitions, { ...owner, prefixes: lock.prefixes }, located, composition));
}
