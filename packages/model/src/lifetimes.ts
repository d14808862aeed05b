import { entryOf } from "#common";
import type { Scalar } from "./definitions.js";
import type { Change, Registry } from "./history.js";
import { inNamespaces } from "./names.js";
import { GEN_AI } from "./selection.js";

/** When one registry used a key, by index into its versions. */
export interface Lifetime {
  first: number;
  /** `Infinity` while the key is still defined. */
  last: number;
  /** The key that took its place. */
  successor?: string;
  /** It was dropped and then used again, so it does not tell a span's version. */
  reused?: boolean;
  /** Values that are gone for good, each with the last version that had it. */
  retiredValues: Map<Scalar, number>;
}

/** The lifetime of each key that a registry's changes mention. Other keys are as old as the registry. */
export function keyLifetimes({ name, prefixes, versions }: Registry): Map<string, Lifetime> {
  // GenAI borrows core keys such as `process.exit.code`, which any span could have long before it did.
  const isBorrowed = (key: string) => name === GEN_AI && !inNamespaces([{ prefixes }], key);
  const lifetimes = new Map<string, Lifetime>();
  const lifetime = (key: string, first = 0) =>
    entryOf(lifetimes, key, () => ({ first, last: Infinity, retiredValues: new Map() }));
  const begin = (key: string, index: number) => {
    const found = lifetime(key, index);
    if (found.last !== Infinity) Object.assign(found, { last: Infinity, successor: undefined, reused: true });
  };
  const follow = (change: Change, index: number) => {
    if (change.op === "map_values") {
      const { retiredValues } = lifetime(change.key);
      for (const [old] of change.values) retiredValues.set(old, index - 1);
      for (const [, value] of change.values) retiredValues.delete(value);
    } else if (change.op === "add_values") {
      for (const value of change.values) lifetimes.get(change.key)?.retiredValues.delete(value);
    } else if (change.op === "remove_values") {
      for (const { value } of change.members) lifetime(change.key).retiredValues.set(value, index - 1);
    } else if (!("section" in change) || change.section !== "attributes") {
      return;
    } else if (change.op === "add") {
      for (const key of change.ids) if (!isBorrowed(key)) begin(key, index);
    } else if (change.op === "remove") {
      lifetime(change.definition.id).last = index - 1;
    } else if (change.op === "rename" && !change.on && !change.alias) {
      Object.assign(lifetime(change.from), { last: index - 1, successor: change.to });
      begin(change.to, index);
    }
  };
  for (const [index, { changes }] of versions.entries()) for (const change of changes) follow(change, index);
  return lifetimes;
}

/** Tells whether a change means the same in any version, because none of its names was ever used for another thing. */
export function timelessIn(registry: Registry): (change: Change) => boolean {
  const lifetimes = keyLifetimes(registry);
  const changes = registry.versions.flatMap((version) => version.changes);
  const comesBack = (id: string, after: Change) =>
    changes
      .slice(changes.indexOf(after) + 1)
      .some((later) => (later.op === "add" ? later.ids.includes(id) : later.op === "rename" && later.to === id));
  const wasInUse = (id: string, before: Change) =>
    changes
      .slice(0, changes.indexOf(before))
      .some((past) => (past.op === "remove" ? past.definition.id === id : past.op === "rename" && past.from === id));
  return (change) => {
    if (change.op === "map_values") {
      return change.values.every(([old]) => lifetimes.get(change.key)?.retiredValues.has(old));
    }
    if (change.op === "convert") return change.converter === "split_signal";
    if (change.op !== "rename" || change.on) return false;
    if (change.section !== "attributes") return !comesBack(change.from, change) && !wasInUse(change.to, change);
    return !lifetimes.get(change.from)?.reused && !lifetimes.get(change.to)?.reused;
  };
}

/** The keys that took a key's place, one after another. */
export function successorsOf(key: string, lifetimes: Map<string, Lifetime>): string[] {
  const next = lifetimes.get(key)?.successor;
  return next === undefined ? [] : [next, ...successorsOf(next, lifetimes)];
}

/** The index of the version that builders write unless told otherwise. */
export function defaultVersionIndex({ versions, defaultVersion }: Registry): number {
  return versions.findLastIndex(({ version }) => defaultVersion === undefined || version === defaultVersion);
}
