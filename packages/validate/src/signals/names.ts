import { type Conventions, type Entry, type EventType, isNamespaced } from "#model";

export const SECTIONS = ["metrics", "events"] as const;
export type Section = (typeof SECTIONS)[number];

/** What findings call one of each. */
export const NOUNS: Record<Section, string> = { metrics: "metric", events: "log event" };

/** A metric or a log event under one of the names that it has had. */
export interface KnownName {
  name: string;
  registry: string;
  /** The versions that have this name, oldest first. */
  versions: string[];
  /** Its name in every version that has it under any. Renamed signals share this. */
  names: Map<string, string>;
}

/** An event without a namespace, such as `exception`, or with a template for a name, is a span's and no log's. */
export function wireNameOf(section: Section, { id, name = id }: Entry & Pick<EventType, "name">): string | undefined {
  return section === "metrics" || (isNamespaced(name) && !name.includes("{")) ? name : undefined;
}

/** Follows each registry's history back from its newest version. */
export function knownNames({ registries, model }: Conventions, section: Section): Map<string, KnownName> {
  const known = new Map<string, KnownName>();
  for (const { name: registry, versions } of registries) {
    const live = new Map<string, { name: string; names: KnownName["names"] }>();
    const start = (entry: Entry) => {
      const name = wireNameOf(section, entry);
      if (name !== undefined) live.set(entry.id, { name, names: new Map() });
    };
    for (const entry of model[section]) if (entry.registry === registry && !entry.refines) start(entry);

    for (const { version, changes } of versions.toReversed()) {
      for (const { name, names } of live.values()) {
        names.set(version, name);
        const entry = known.get(name) ?? { name, registry, versions: [], names };
        known.set(name, entry).get(name)?.versions.unshift(version);
      }
      for (const change of changes.toReversed()) {
        if (!("section" in change) || change.section !== section) continue;
        if (change.op === "add") for (const id of change.ids) live.delete(id);
        if (change.op === "remove") start(change.definition);
        const renamed = change.op === "rename" && live.get(change.to);
        if (!renamed) continue;
        live.delete(change.to);
        live.set(change.from, { ...renamed, name: renamed.name === change.to ? change.from : renamed.name });
      }
    }
  }
  return known;
}
