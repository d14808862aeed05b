import { groupBy, sortedBy } from "#common";
import type { SpanType } from "#model";
import { placeOf } from "../source.js";
import { camelCase, type Resolution } from "./context.js";
import { type AuthoredSignals, declareSignal } from "./signals.js";

/** Two given names may not clash. A default name that does is made from the span type's whole id instead. */
export function nameBuildersApart(spans: AuthoredSignals["spans"][], context: Resolution): void {
  const { tables, owner } = context;
  const holders = new Map<string, string>();
  for (const { id, registry, builders } of tables.spans.values()) {
    if (registry !== owner.name) for (const { name } of builders) holders.set(name, id);
  }
  const unnamed = new Map<string, SpanType>();
  for (const { id, authored } of spans.map(declareSignal)) {
    const span = tables.spans.get(id);
    if (span?.registry !== owner.name) continue;
    if (!authored.builders) unnamed.set(id, span);
    for (const builder of authored.builders ?? []) {
      const holder = holders.get(builder.name);
      if (holder)
        placeOf(builder, "name").report(
          "duplicate",
          `"${holder}" already has a builder "${builder.name}". Choose another name.`,
        );
      holders.set(builder.name, id);
    }
  }
  const claims = groupBy(unnamed.keys(), (id) => context.shortName(id));
  for (const span of sortedBy(unnamed.values(), ({ id }) => id)) {
    const short = context.shortName(span.id);
    const wanted = holders.has(short) || claims.get(short)?.length !== 1 ? camelCase(span.id) : short;
    let name = wanted;
    for (let copy = 2; holders.has(name); copy++) name = `${wanted}${copy}`;
    holders.set(name, span.id);
    tables.spans.set(span.id, { ...span, builders: span.builders.map((builder) => ({ ...builder, name })) });
  }
}
