import { refuseUnknownOptions } from "#common";
import { allChanges, type Change, type Conventions, type Model, type Registry } from "#model";
import { checkJsonSchemas } from "./check/attributes.js";
import { checkDefinitions } from "./check/index.js";
import { type Composition, compose, EMPTY, visibleModel } from "./compose.js";
import { type LoadOptions, type Located, Locator } from "./dependencies.js";
import { type Diagnostic, RegistryError } from "./diagnostics.js";
import { folderOf, ownersOfSchemas, readFolder } from "./folder.js";
import { resolveHistory } from "./history/index.js";
import { type Inherited, inheritedChanges, reachOf, rewind } from "./history/inherited.js";
import { countReleased, formatLock, type Lock, releasedDefinitions, savePins, snapshot } from "./history/lock.js";
import { same } from "./json.js";
import { Overlap, type Standing } from "./overlap.js";
import { applyPolicies } from "./policies.js";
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
  released?: {
    packageVersion: string;
    /** The released definitions over today's dependencies. */
    model: Model;
    dependencies: string[];
    inherited(): Inherited;
  };
  /** What versions.yaml says has changed since the release. */
  declared: Change[];
  /** The text of a lock file that records the present state as released. */
  lock(packageVersion: string): string;
}

/** What loading one registry leaves for the next. */
interface Progress {
  composition: Composition;
  registries: Registry[];
  standings: Standing[];
  diagnostics: Diagnostic[];
  pins: Record<string, string>;
}

/** Loads a registry, by its folder or built-in name, with all that it builds on. Throws a `RegistryError` for faults. */
export async function loadRegistry(registry: string, options: LoadOptions = {}): Promise<Conventions> {
  return (await loadRegistryState(registry, options)).conventions;
}

export async function loadRegistryState(registry: string, options: LoadOptions = {}): Promise<RegistryState> {
  refuseUnknownOptions(options, { dependencies: true, policies: true, fallback: true, asReleased: true });
  const diagnostics: Diagnostic[] = [];
  const locator = new Locator(options, diagnostics);
  const all = await locator.locateAll(registry);
  const folders = all.map(({ path }) => path);
  const root = all.at(-1) as Located;
  const progress: Progress = {
    composition: EMPTY,
    registries: [],
    standings: [],
    diagnostics,
    pins: locator.pins.used,
  };
  for (const dependency of all.slice(0, -1)) await loadOne(dependency, folders, progress);
  if (options.asReleased && root.lock) Object.assign(progress, rewind(progress, root.lock));
  const state = await loadOne(root, folders, progress);

  // A policy is written for a sound model.
  if (options.policies && diagnostics.length === 0) {
    const definitions = new Map(progress.standings.map(({ located, definitions }) => [located.name, definitions]));
    const { model } = state.conventions;
    await applyPolicies(options.policies, { name: root.name, model, released: state.released?.model, definitions });
  }
  if (diagnostics.length > 0) throw new RegistryError(diagnostics);
  savePins(root.path, progress.pins);
  return state;
}

/** The folders of a registry and its dependencies. */
export async function registryFolders(registry: string, options: LoadOptions = {}): Promise<string[]> {
  return (await new Locator(options, []).locateAll(registry)).map(({ path }) => folderOf(path));
}

async function loadOne(located: Located, folders: string[], progress: Progress): Promise<RegistryState> {
  const { registries: dependencies, diagnostics, pins } = progress;
  const { path, name, manifest, lock } = located;
  const folder = readFolder(located, folders, diagnostics);
  const { definitions, history } = folder;
  const prefixes = manifest?.prefixes ?? [];
  const mayBeDefined = (id: string) => located.incomplete || folder.unparsed.some((text) => text.includes(id));
  const owner = { name, prefixes, mayBeDefined, successorOf: (id: string) => successorIn(dependencies, id) };

  progress.standings.push({ located, definitions, copies: folder.copies });
  const overlap = new Overlap(progress.standings);
  const base = { ...progress.composition, model: overlap.withoutSuperseded(progress.composition.model) };
  const resolved = compose(definitions, owner, { located, base, overlap });
  checkDefinitions(definitions, owner, resolved);
  if (!located.builtIn) await checkJsonSchemas(ownersOfSchemas(definitions));
  const model = visibleModel(resolved);

  const releasedModel = (released: Lock) => {
    if (same([released.prefixes, released.model], [prefixes, snapshot(definitions)])) return model;
    const old = releasedDefinitions(released, dependencies, base.model);
    return visibleModel(compose(old, { ...owner, prefixes: released.prefixes }, { located, base, overlap }));
  };
  const release = lock && { lock, model: releasedModel(lock) };
  const { registry, declared } = resolveHistory({ located, folder, owner, dependencies, resolved, model, release });
  const registries = [...dependencies, registry];
  Object.assign(progress, { composition: resolved, registries });

  const versions = history?.versions ?? [];
  const listed = versions.map(({ version }) => version);
  const reach = (whole: Model) => reachOf(whole, name, resolved.imported, overlap.builtInKeys());
  return {
    conventions: { registries: overlap.reconcile(registries, model), model },
    folder: path,
    manifestFile: manifest && placeOf(manifest).source.path,
    versionsFile: history && placeOf(history).source.path,
    schemaUrl: located.schemaUrl,
    manual: located.manual,
    listed,
    ahead: lock ? listed.slice(countReleased(lock, versions)) : [],
    released: release && {
      packageVersion: release.lock.package_version,
      model: release.model,
      dependencies: Object.keys(release.lock.dependencies),
      inherited: () => inheritedChanges(release, dependencies, reach),
    },
    declared,
    lock: (packageVersion) =>
      formatLock({ name, packageVersion, dependencies, versions, prefixes, definitions, reach: reach(model), pins }),
  };
}

function successorIn(registries: Registry[], id: string): string | undefined {
  const follow = (name: string, change: Change) => (change.op === "rename" && change.from === name ? change.to : name);
  const now = allChanges({ registries }).reduce(follow, id);
  return now === id ? undefined : now;
}
