import { byId, fitsWildcard } from "#common";
import {
  type Entry,
  type Model,
  NOUNS,
  SECTIONS,
  type Section,
  SIGNAL_SECTIONS,
  type Signal,
  type SignalSection,
  type SpanType,
} from "#model";
import type { Located } from "./dependencies.js";
import { suggest } from "./diagnostics.js";
import type { Definitions } from "./format/definitions.js";
import { NOTHING, type Owner, type Resolved } from "./resolve/context.js";
import { resolveDefinitions } from "./resolve/index.js";
import { idsIn } from "./resolve/signals.js";
import { GROUP } from "./resolve/uses.js";
import { placeOf } from "./source.js";

/** Registries resolved so far, and which of their signals are wanted. */
export interface Composition extends Resolved {
  /** Registries whose signals come in only when imported or referred to, as in Weaver. */
  selective: string[];
  imported: Signal["id"][];
}

export const EMPTY: Composition = { ...NOTHING, selective: [], imported: [] };

export function compose(
  definitions: Definitions,
  owner: Owner,
  { dependencies }: Located,
  base: Composition,
): Composition {
  const libraries = dependencies.filter(({ manifest }) => !manifest);
  const selective = definitions.imports.length > 0 ? dependencies.filter(({ builtIn }) => !builtIn) : libraries;
  const model = withoutRedefined(
    base.model,
    definitions,
    libraries.map(({ name }) => name),
  );
  return {
    ...resolveDefinitions(definitions, owner, { ...base, model }),
    selective: [...base.selective, ...selective.map(({ name }) => name)],
    imported: [
      ...base.imported,
      ...importedIds(definitions, owner, base),
      ...definitions.amendments.map(({ ref }) => ref),
    ],
  };
}

/** A dependency without a manifest gives way, as core does to the conventions that have moved out of it. */
function withoutRedefined(model: Model, definitions: Definitions, libraries: string[]): Model {
  if (libraries.length === 0) return model;
  return filterModel(model, (section) => {
    const ids = new Set(idsIn(definitions, section));
    return ({ id, registry }) => !(ids.has(id) && libraries.includes(registry));
  });
}

function filterModel(model: Model, test: (section: Section) => (entry: Entry) => boolean): Model {
  return {
    ...model,
    ...Object.fromEntries(SECTIONS.map((section) => [section, (model[section] as Entry[]).filter(test(section))])),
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
  return filterModel(model, () => (entry) => wanted.has(entry));
}
