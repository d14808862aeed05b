import { perShared } from "#common";
import type { Model, Section } from "./definitions.js";
import type { Change, Conventions } from "./history.js";

/** Every registry's changes in the order in which they were made. */
export function allChanges({ registries }: Pick<Conventions, "registries">): Change[] {
  return registries.flatMap(({ versions }) => versions.flatMap(({ changes }) => changes));
}

/** The definitions that these changes remove from a section. */
export function removedEntries<S extends Section>(changes: Change[], section: S): Model[S] {
  const removals = changes.filter((change) => change.op === "remove");
  return removals.flatMap((change) => (change.section === section ? [change.definition] : [])) as Model[S];
}

/** The pairs of keys in the options of the converter `alias_keys`. */
export function aliasesIn(options: Record<string, unknown> | undefined): [from: string, to: string][] {
  return Object.entries((options?.keys ?? {}) as Record<string, string>);
}

interface Renaming {
  from: string;
  to: string;
  /** Only on some spans, so elsewhere the two keys are different things. */
  partial: boolean;
}

/** Every change of a key's name, dialects' included. */
export function renamings(conventions: Conventions): Renaming[] {
  const departures = conventions.registries.flatMap(({ dialects, repairs = [] }) => [
    ...dialects.flatMap(({ changes }) => changes),
    ...repairs,
  ]);
  return [...departures, ...allChanges(conventions)].flatMap((change) => {
    if (change.op === "rename" && change.section === "attributes") {
      // Its old name may be an everyday word, such as `type`, that means nothing away from those signals.
      if (change.alias && change.on) return [];
      return [{ from: change.from, to: change.to, partial: change.on !== undefined }];
    }
    if (change.op !== "convert" || change.converter !== "alias_keys") return [];
    return aliasesIn(change.options).map(([from, to]) => ({ from, to, partial: false }));
  });
}

/** A key that is still defined was renamed only on some spans, or now means something else. */
const retirements = /* @__PURE__ */ perShared((conventions: Conventions) => {
  const current = new Set(conventions.model.attributes.map(({ id }) => id));
  return renamings(conventions).filter(({ from }) => !current.has(from));
});

/** Every name that a key has in any version or dialect, the newest first. */
export function keyNames(conventions: Conventions, key: string): string[] {
  const pairs = retirements(conventions);
  const newest = pairs.reduce((name, { from, to }) => (name === from ? to : name), key);
  const names = new Set([newest]);
  for (const { from, to, partial } of pairs.toReversed()) if (names.has(to) && !partial) names.add(from);
  return [...names.add(key)];
}
