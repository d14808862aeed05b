import { addTo, memoize } from "#common";
import {
  type Conventions,
  type Entry,
  hasKey,
  identifies,
  keyNames,
  lineage,
  namePattern,
  recognisedAs,
  SECTIONS,
} from "#model";
import type { AnyRecord, Attributes, SpanRecord } from "#records/core";
import { knownNames, type Section } from "./signals/names.js";

/** How often one of a registry's own attributes or signals occurred. */
export interface Covered {
  id: string;
  seen: number;
}

/** Counts what a chunk holds of the last registry's own entries. Span types are counted where spans are classified. */
export class CoverageCounter {
  readonly #conventions: Conventions;
  #counts = new Map<string, number>();
  readonly #attributeOf = memoize((key: string) => {
    const names = keyNames(this.#conventions, key);
    const fits = ({ id, template }: Entry & { template?: boolean }) =>
      names.includes(id) || (template && key.startsWith(`${id}.`));
    return ownEntries(this.#conventions, "attributes").find(fits)?.id ?? null;
  });
  readonly #signalOf = memoize((section: Section) => {
    const known = knownNames(this.#conventions, section);
    return memoize((written: string) => {
      const names = [written, ...(known.get(written)?.names.values() ?? [])];
      const fits = ({ id, name = id }: Entry & { name?: string }) => names.some((one) => namePattern(name)?.test(one));
      return ownEntries(this.#conventions, section).find(fits)?.id ?? null;
    });
  });
  readonly #entities;

  constructor(conventions: Conventions) {
    this.#conventions = conventions;
    this.#entities = ownEntries(this.#conventions, "entities").map(({ id, attributes }) => ({
      id,
      keys: attributes.filter(identifies).map(({ key }) => key),
    }));
  }

  addSpan(span: SpanRecord): void {
    this.#addRecord(span);
    for (const { attributes } of [...span.events, ...span.links]) this.#addKeys(attributes);
    for (const { name } of span.events) this.#count("events", this.#signalOf("events")(name));
  }

  addSignal(section: Section, name: string, record: AnyRecord): void {
    this.#addRecord(record);
    this.#count(section, this.#signalOf(section)(name));
  }

  /** Hands over the counts since the last call, by section and id. */
  take(): Map<string, number> {
    const counts = this.#counts;
    this.#counts = new Map();
    return counts;
  }

  #addRecord({ attributes, resource = {} }: AnyRecord): void {
    this.#addKeys(attributes);
    this.#addKeys(resource);
    for (const { id, keys } of this.#entities)
      if (keys.some((key) => hasKey(resource, key))) this.#count("entities", id);
  }

  #addKeys(attributes: Attributes): void {
    for (const key in attributes) this.#count("attributes", this.#attributeOf(key));
  }

  #count(section: string, id: string | null): void {
    if (id !== null) addTo(this.#counts, `${section} ${id}`);
  }
}

function ownEntries<Name extends (typeof SECTIONS)[number]>({ registries, model }: Conventions, section: Name) {
  const entries: Conventions["model"][Name][number][] = model[section];
  return entries.filter(({ registry, deprecated }) => registry === registries.at(-1)?.name && !deprecated);
}

/** `counts` are those of all chunks, and `spanTypes` the spans by their type. */
export function coverageOf(
  conventions: Conventions,
  counts: Map<string, number>[],
  spanTypes: Record<string, number>,
): Covered[] {
  const { spans } = conventions.model;
  const spansOf = (id: string) =>
    Object.entries(spanTypes).reduce((sum, [seen, count]) => sum + (lineage(spans, seen).includes(id) ? count : 0), 0);
  return SECTIONS.flatMap((section) =>
    ownEntries(conventions, section).map(({ id }) => ({
      id,
      seen:
        section === "spans"
          ? spansOf(recognisedAs(id, spans))
          : counts.reduce((sum, chunk) => sum + (chunk.get(`${section} ${id}`) ?? 0), 0),
    })),
  );
}
