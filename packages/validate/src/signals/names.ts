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

export const wireNameOf = ({ id, name = id }: Entry & Pick<EventType, "name">): string => name;

/** Follows each registry's history back from its newest version. */
export function knownNames({ registries, model }: Conventions, section: Section): Map<string, KnownName> {
  const known = new Map<string, KnownName>();
  // A name that is a template, or a bare word such as `closed` that a span type lists, is a span event's and no log's.
  const ofSpans = new Set(model.spans.flatMap(({ events }) => events));
  const isOfSpansOnly = (id: string, name: string) => name.includes("{") || (!isNamespaced(name) && ofSpans.has(id));
  for (const { name: registry, versions } of registries) {
    const live = new Map<string, { name: string; names: KnownName["names"] }>();
    const start = (entry: Entry) => {
      const name = wireNameOf(entry);
      if (section === "metrics" || !isOfSpansOnly(entry.id, name)) live.set(entry.id, { name, names: new Map() });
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
