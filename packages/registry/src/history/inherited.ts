import { byId } from "#common";
import {
  type AttributeUse,
  BUILT_IN_REGISTRIES,
  type Change,
  type Entry,
  lineage,
  type Model,
  type Registry,
  SIGNAL_SECTIONS,
  type Signal,
  undoChanges,
} from "#model";
import type { Composition } from "../compose.js";
import { same } from "../json.js";
import { filterModel } from "../overlap.js";
import { NOTHING } from "../resolve/context.js";
import { followRenames, type Lock, versionsSince } from "./lock.js";

/** The released signals over the dependencies of that time and over today's, and what those say they have changed. */
export interface Inherited {
  before: Model;
  after: Model;
  declared: Change[];
}

const isBuiltIn = (name: string) => BUILT_IN_REGISTRIES.includes(name);

const changesSince = (lock: Lock, registries: Registry[]) =>
  registries.flatMap((registry) => versionsSince(lock, registry)).flatMap(({ changes }) => changes);

/**
 * The part of a model through which dependencies can change a registry's telemetry: the signals that it defines, amends
 * or imports, and their attributes from elsewhere. Built-in registries are left out: they change with Spanwright.
 */
export function reachOf(model: Model, name: string, imported: string[], builtInKeys: Set<string>): Model {
  const isExternal = ({ registry }: Entry) => registry !== name && !isBuiltIn(registry);
  if (!Object.values(model).some((entries) => entries.some(isExternal))) return NOTHING.model;
  const external = byId(model.attributes.filter(isExternal));
  const isMine = ({ id, registry }: Entry) => registry === name || imported.includes(id);
  const signals = SIGNAL_SECTIONS.map((section) => {
    const all: Signal[] = model[section];
    const table = byId(all);
    const mine = all.filter(isMine).map((signal) => {
      const ancestors = lineage(all, signal.id).flatMap((id) => table.get(id) ?? []);
      const builtIn = ancestors.find(({ registry }) => isBuiltIn(registry));
      return builtIn ? beyond(signal, builtIn, builtInKeys) : signal;
    });
    return [section, mine] as const;
  });
  const used = new Set(
    signals.flatMap(([, mine]) => mine).flatMap(({ attributes }) => attributes.map(({ key }) => key)),
  );
  return {
    ...NOTHING.model,
    ...Object.fromEntries(signals),
    attributes: [...external.values()].filter(({ id }) => used.has(id)),
  };
}

/** A signal with all that it shares with a built-in one emptied. */
function beyond(signal: Signal, builtIn: Signal, builtInKeys: Set<string>): Signal {
  const fields = Object.entries(signal).flatMap(([field, value]) => {
    if (["id", "registry", "stability"].includes(field) || !same(value, Reflect.get(builtIn, field)))
      return [[field, value]];
    return Array.isArray(value) ? [[field, []]] : [];
  });
  const isShared = (use: AttributeUse) =>
    builtInKeys.has(use.key) && builtIn.attributes.some((other) => same(use, other));
  return { ...Object.fromEntries(fields), attributes: signal.attributes.filter((use) => !isShared(use)) };
}

export function inheritedChanges(
  { lock, model }: { lock: Lock; model: Model },
  dependencies: Registry[],
  reach: (model: Model) => Model,
): Inherited {
  const since = changesSince(
    lock,
    dependencies.filter(({ name }) => !isBuiltIn(name)),
  );
  const builtIn = dependencies.filter(({ name }) => isBuiltIn(name));
  // A lock that does not hold it is from before dependencies counted, and only their histories can tell.
  const then = lock.reach
    ? (followRenames(lock.reach, lock, builtIn, model) as Model)
    : reach(undoChanges(model, since));
  const reached = reach(model);
  // An attribute that the signals no longer use has not been removed.
  const known = byId([...then.attributes, ...reached.attributes]);
  const now = { ...reached, attributes: model.attributes.filter(({ id }) => known.has(id)) };
  // A signal that only one side has was imported, amended or dropped by the registry itself.
  const shared = (side: Model, other: Model) =>
    filterModel(side, ({ id }, section) => section === "attributes" || other[section].some((entry) => entry.id === id));
  const isReached = (change: Change) =>
    (change.op === "map_values" && known.has(change.key)) ||
    (change.op === "rename" && !change.alias && then[change.section].some(({ id }) => id === change.from));
  return { before: shared(then, now), after: shared(now, then), declared: since.filter(isReached) };
}

/** The dependencies as they were at a release, as far as their histories can say. */
export function rewind({ composition, registries }: { composition: Composition; registries: Registry[] }, lock: Lock) {
  const external = registries.filter(({ name }) => !isBuiltIn(name));
  const since = changesSince(lock, external);
  const oldKey = (key: string) =>
    since.reduceRight(
      (name, change) => (change.op === "rename" && !change.alias && change.to === name ? change.from : name),
      key,
    );
  const groups = [...composition.groups].map(
    ([id, uses]) => [id, uses.map((use) => ({ ...use, key: oldKey(use.key) }))] as const,
  );
  return {
    composition: { ...composition, model: undoChanges(composition.model, since), groups: new Map(groups) },
    registries: registries.map((registry) => {
      const later = external.includes(registry) ? versionsSince(lock, registry) : [];
      return { ...registry, versions: registry.versions.filter((version) => !later.includes(version)) };
    }),
  };
}
