import { isDeepStrictEqual } from "node:util";
import { type Conventions, type Entry, type Model, SECTIONS, type Section, withRefinements } from "#model";

/** What must be generated for a registry, given that the built-in ones can be imported. */
export interface OwnPart {
  /** The names of the built-in registries that it builds on. */
  imported: string[];
  /** Its own entries, and the built-in ones that it changes. */
  model: Model;
}

export function ownPart({ registries, model }: Conventions, builtIn?: Conventions): OwnPart {
  const isBuiltIn = (registry: unknown) => builtIn?.registries.some((other) => isDeepStrictEqual(other, registry));
  const imported = registries.filter(isBuiltIn).map(({ name }) => name);
  if (!builtIn || imported.length === 0) return { imported, model };

  const sections = SECTIONS.map((section) => {
    const originals = new Map<string, Entry>(builtIn.model[section].map((entry) => [entry.id, entry]));
    const isImported = (entry: Entry) =>
      imported.includes(entry.registry) && isDeepStrictEqual(entry, originals.get(entry.id));
    return [section, model[section].filter((entry) => !isImported(entry))];
  });
  return { imported, model: Object.fromEntries(sections) };
}

/** `own`, with the imported signals whose builders differ because they refer to something in it. */
export function withDependents({ registries, model }: Conventions, { imported, model: own }: OwnPart): Model {
  // Each builder has a table for each dialect that can be written.
  if (registries.some(({ name, dialects }) => !imported.includes(name) && dialects.some(({ writable }) => writable))) {
    return { ...model, attributes: own.attributes };
  }
  const idsOf = (section: Section, from: Partial<Model> = own) => new Set(from[section]?.map(({ id }) => id));
  const [keys, spanIds] = [idsOf("attributes"), idsOf("spans")];
  const affected = <S extends Model["events"][number]>(section: Section, signals: S[], also = (_: S) => false) => {
    const ids = idsOf(section);
    return signals.filter((one) => ids.has(one.id) || one.attributes.some(({ key }) => keys.has(key)) || also(one));
  };
  const events = affected("events", model.events);
  const eventIds = idsOf("events", { events });
  const isRefined = (targets: string[]) =>
    withRefinements(model.spans, targets).some(({ id, registry }) => spanIds.has(id) && !imported.includes(registry));
  const spans = affected(
    "spans",
    model.spans,
    (span) => span.events.some((id) => eventIds.has(id)) || span.links.some(({ targets }) => isRefined(targets)),
  );
  return { ...own, spans, events, metrics: affected("metrics", model.metrics) };
}
