import { type Model, NOUNS, SIGNAL_SECTIONS, type SignalSection } from "#model";
import type { Authored, Definitions } from "../format/definitions.js";
import { PLACE, placeOf } from "../source.js";
import { applyAmendments } from "./amendments.js";
import { nameBuildersApart } from "./builders.js";
import { type Owner, Resolution, type Resolved } from "./context.js";
import { declare, declaredBy, inDependencyOrder } from "./declarations.js";
import { type AuthoredSignals, CONVERTERS, declarationsIn, declareSignal, signalsOf } from "./signals.js";
import { GROUP_PREFIXES, resolveGroups } from "./uses.js";
import { toAttribute } from "./values.js";

/** Adds one registry's definitions to what it builds on. Faults are reported where they were written. */
export function resolveDefinitions(definitions: Definitions, owner: Owner, base: Resolved): Resolved {
  const context = new Resolution(owner, base);
  const attributes = declaredBy("key", definitions.attributes);
  for (const { id, authored } of declare(NOUNS.attributes, attributes).values()) {
    context.tables.attributes.set(id, toAttribute(authored, context));
  }
  resolveGroups([...definitions.attribute_groups, ...signalGroups(definitions)], context);

  const signals = signalsOf(definitions);
  const ownIds = new Set(
    SIGNAL_SECTIONS.flatMap((section) => declarationsIn(definitions, section)).map(({ id }) => id),
  );
  applyAmendments(definitions.amendments, ownIds, context);
  for (const section of SIGNAL_SECTIONS) resolveSignals(section, signals[section], context);
  nameBuildersApart(signals.spans, context);
  return context.resolved;
}

/** Weaver lets a signal be included as a group, by an id such as `span.http.client`. */
function signalGroups(definitions: Definitions): Authored<"attribute_groups">[] {
  const signals = signalsOf(definitions);
  const holders = [...definitions.attribute_groups, ...Object.values(signals).flat(), ...definitions.amendments];
  const uses = holders.flatMap(({ attributes = [] }) => attributes);
  const wanted = new Set(uses.flatMap((use) => ("ref_group" in use ? use.ref_group : [])));
  for (const { id } of definitions.attribute_groups) wanted.delete(id);
  return SIGNAL_SECTIONS.flatMap((section) =>
    signals[section].flatMap((signal) => {
      const id = `${GROUP_PREFIXES[section]}${declareSignal(signal).id}`;
      return wanted.delete(id) && !("ref" in signal)
        ? { [PLACE]: placeOf(signal), id, attributes: signal.attributes }
        : [];
    }),
  );
}

function resolveSignals<S extends SignalSection>(section: S, signals: AuthoredSignals[S][], context: Resolution): void {
  const table = context.tables[section] as Map<string, Model[S][number]>;
  const declarations = declare(NOUNS[section], signals.map(declareSignal));
  inDependencyOrder(declarations, ({ id, authored }, need) => {
    const place = placeOf(authored, "ref");
    const ref = "ref" in authored && need(authored.ref, place) ? authored.ref : undefined;
    const known = () => [...table.keys(), ...declarations.keys()].filter((other) => other !== id);
    const base =
      ref === undefined ? undefined : (table.get(ref) ?? context.unknown(NOUNS[section], ref, known(), place));
    table.set(id, CONVERTERS[section](authored, base, context));
  });
}
