import { byId, fitsWildcard } from "#common";
import {
  type Entry,
  type Model,
  NOUNS,
  SECTIONS,
  SIGNAL_SECTIONS,
  type Signal,
  type SignalSection,
  type SpanType,
} from "#model";
import type { Located } from "./dependencies.js";
import { suggest } from "./diagnostics.js";
import type { Definitions } from "./format/definitions.js";
import { filterModel, type Overlap } from "./overlap.js";
import { NOTHING, type Owner, type Resolved } from "./resolve/context.js";
import { resolveDefinitions } from "./resolve/index.js";
import { declarationsIn } from "./resolve/signals.js";
import { GROUP } from "./resolve/uses.js";
import { placeOf } from "./source.js";

/** Registries resolved so far, and which of their signals are wanted. */
export interface Composition extends Resolved {
  /** Registries whose signals come in only when imported or referred to, as in Weaver. */
  selective: string[];
  imported: Signal["id"][];
}

export const EMPTY: Composition = { ...NOTHING, selective: [], imported: [] };

/** Where a registry stands, and what it is added to. */
interface Setting {
  located: Located;
  base: Composition;
  overlap: Overlap;
}

export function compose(definitions: Definitions, owner: Owner, { located, base, overlap }: Setting): Composition {
  const { dependencies } = located;
  const libraries = dependencies.filter(({ manifest }) => !manifest);
  const selective = definitions.imports.length > 0 ? dependencies.filter(({ builtIn }) => !builtIn) : libraries;
  const ownIds = new Set(
    SECTIONS.flatMap((section) => declarationsIn(definitions, section).map(({ id }) => `${section} ${id}`)),
  );
  const uncontested = filterModel(base.model, ({ id }, section) => !ownIds.has(`${section} ${id}`));
  const resolved = resolveDefinitions(definitions, owner, { ...base, model: uncontested });
  return {
    ...resolved,
    model: overlap.settle(resolved.model, base.model, definitions),
    selective: [...base.selective, ...selective.map(({ name }) => name)],
    imported: [
      ...base.imported,
      ...importedIds(definitions, owner, base),
      ...definitions.amendments.map(({ ref }) => ref),
    ],
  };
}

function importedIds({ imports }: Definitions, owner: Owner, base: Resolved): string[] {
  return imports.flatMap((lists) =>
    [...SIGNAL_SECTIONS, "attribute_groups" as const].flatMap((section) => {
      const groups = section === "attribute_groups";
      const ids = groups ? [...base.groups.keys()] : base.model[section].map(({ id }) => id);
      return (lists[section] ?? []).flatMap((pattern, index) => {
        const matching = ids.filter((id) => fitsWildcard(pattern, id));
        if (matching.length === 0 && !owner.mayBeDefined(pattern)) {
          const fact = `No ${groups ? GROUP : NOUNS[section]} of a dependency matches "${pattern}".`;
          placeOf(lists, section, index).report(
            "unknown-reference",
            `${fact} ${suggest(pattern, ids, "Correct or remove it.")}`,
          );
        }
        return groups ? [] : matching;
      });
    }),
  );
}

/** The model without the signals of selective registries that nothing asks for. */
export function visibleModel({ model, selective, imported }: Composition): Model {
  if (selective.length === 0) return model;
  const wanted = new Set<Entry>(model.attributes);
  const tables = new Map(
    SIGNAL_SECTIONS.map((section) => [section, byId<Model[SignalSection][number]>(model[section])]),
  );
  const want = (section: SignalSection, id: string | undefined) => {
    const signal = id === undefined ? undefined : tables.get(section)?.get(id);
    if (!signal || wanted.has(signal)) return;
    wanted.add(signal);
    want(section, signal.refines);
    if (section !== "spans") return;
    const { parents = [], links, events } = signal as SpanType;
    for (const other of [...parents, ...links.flatMap(({ targets }) => targets)]) want("spans", other);
    for (const event of events) want("events", event);
  };
  for (const section of SIGNAL_SECTIONS) {
    for (const { id, registry } of model[section])
      if (!selective.includes(registry) || imported.includes(id)) want(section, id);
  }
  return filterModel(model, (entry) => wanted.has(entry));
}
