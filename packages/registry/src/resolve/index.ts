import { type Entry, type Model, NOUNS, type Section, SIGNAL_SECTIONS, type SignalSection } from "#model";
import type { Definitions } from "../format/definitions.js";
import { placeOf } from "../source.js";
import { applyAmendments } from "./amendments.js";
import { nameBuildersApart } from "./builders.js";
import { Context, type Owner, type Resolved } from "./context.js";
import { type Declaration, declare, declaredBy, inDependencyOrder } from "./declarations.js";
import { type AuthoredSignals, CONVERTERS, declareSignal, idsIn, signalsOf } from "./signals.js";
import { resolveGroups } from "./uses.js";
import { toAttribute } from "./values.js";

/** Adds one registry's definitions to what it builds on. Faults are reported where they were written. */
export function resolveDefinitions(definitions: Definitions, owner: Owner, base: Resolved): Resolved {
  const context = new Context(owner, base);
  const attributes = declaredBy("key", definitions.attributes);
  for (const { id, authored } of declareNew("attributes", attributes, context).values()) {
    context.tables.attributes.set(id, toAttribute(authored, context));
  }
  resolveGroups(definitions.attribute_groups, context);

  const signals = signalsOf(definitions);
  const ownIds = new Set(SIGNAL_SECTIONS.flatMap((section) => idsIn(definitions, section)));
  applyAmendments(definitions.amendments, ownIds, context);
  for (const section of SIGNAL_SECTIONS) resolveSignals(section, signals[section], context);
  nameBuildersApart(signals.spans, context);
  return context.resolved;
}

function declareNew<T>(
  section: Section,
  declarations: Declaration<T>[],
  context: Context,
): Map<string, Declaration<T>> {
  const table = declare(NOUNS[section], declarations);
  for (const { id, place } of table.values()) {
    const existing: Entry | undefined = context.tables[section].get(id);
    if (!existing) continue;
    const advice = section === "attributes" ? 'use it with "ref"' : 'change it under "amendments"';
    place.report(
      "conflict",
      `The ${NOUNS[section]} "${id}" is already defined by ${existing.registry}. Rename yours, or ${advice}.`,
    );
    table.delete(id);
  }
  return table;
}

function resolveSignals<S extends SignalSection>(section: S, signals: AuthoredSignals[S][], context: Context): void {
  const table = context.tables[section] as Map<string, Model[S][number]>;
  const declarations = declareNew(section, signals.map(declareSignal), context);
  inDependencyOrder(declarations, ({ id, authored }, need) => {
    const place = placeOf(authored, "ref");
    const ref = "ref" in authored && need(authored.ref, place) ? authored.ref : undefined;
    const known = () => [...table.keys(), ...declarations.keys()].filter((other) => other !== id);
    const base =
      ref === undefined ? undefined : (table.get(ref) ?? context.unknown(NOUNS[section], ref, known(), place));
    table.set(id, CONVERTERS[section](authored, base, context));
  });
}
