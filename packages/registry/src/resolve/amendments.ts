import { sortedBy } from "#common";
import { SIGNAL_SECTIONS, type Signal, type SpanType, withRefinements } from "#model";
import type { Authored } from "../format/definitions.js";
import { canonical, same } from "../json.js";
import { type Position, placeOf } from "../source.js";
import { checkCondition } from "./conditions.js";
import type { PartialUse, Resolution } from "./context.js";
import { withRelations } from "./signals.js";
import { specialises } from "./stated-values.js";
import { completeUses, overlay, requirementOf, resolveUses, STRICTNESS } from "./uses.js";
import { toCondition } from "./values.js";

type Amendment = Authored<"amendments">;

function isLooser({ key, level }: PartialUse, signal: Signal): boolean {
  return level !== undefined && STRICTNESS[level] < STRICTNESS[levelOn(signal, key) ?? "opt_in"];
}

const levelOn = (signal: Signal, key: string) => signal.attributes.find((use) => use.key === key)?.level;

/** Changes dependencies' signals. It runs before the registry's own exist, so that its refinements inherit the result. */
export function applyAmendments(amendments: Amendment[], ownIds: Set<string>, context: Resolution): void {
  // All are judged before any is applied, and applied in an order of their own, so that the files' order cannot matter.
  const claims = new Map<string, { use: PartialUse; place: Position }>();
  const planned = amendments.flatMap((amendment) => {
    const table = findTable(amendment, ownIds, context);
    const uses = resolveUses(amendment.attributes, context);
    if (!table) return [];
    checkNewMatch(amendment, amendments, context);
    checkNewLinks(amendment, context.tables.spans.get(amendment.ref), amendments);
    for (const use of uses.filter(({ level }) => level)) {
      const written = amendment.attributes?.find((item) => "ref" in item && item.ref === use.key);
      const place = written ? placeOf(written, "requirement_level") : placeOf(amendment, "attributes");
      checkTightens(use, table.get(amendment.ref) as Signal, place);
      const subject = `"${use.key}" on "${amendment.ref}"`;
      const rival = claims.get(subject);
      if (rival && !same(requirementOf(rival.use), requirementOf(use))) {
        place.report("conflict", `The amendment at ${rival.place} gives ${subject} another level. Keep one of them.`);
      }
      claims.set(subject, { use, place });
    }
    return [{ amendment, table, uses }];
  });
  for (const { amendment, table, uses } of sortedBy(planned, ({ amendment }) => canonical(amendment))) {
    const target = context.tables.spans.get(amendment.ref);
    const special = [...context.tables.spans.values()].filter((type) => target && specialises(type, target));
    for (const signal of withRefinements([...table.values()], [amendment.ref, ...special.map(({ id }) => id)]))
      table.set(signal.id, amend(signal, uses, amendment));
  }
}

function findTable(amendment: Amendment, ownIds: Set<string>, context: Resolution): Map<string, Signal> | undefined {
  const { ref } = amendment;
  const place = placeOf(amendment, "ref");
  const tables = SIGNAL_SECTIONS.map((section): Map<string, Signal> => context.tables[section]);
  const table = tables.find((other) => other.has(ref));
  if (table && table !== context.tables.spans && (amendment.links || amendment.events || amendment.match)) {
    place.report("conflict", `"${ref}" is not a span type. Remove "links", "events" and "match".`);
  }
  if (table) return table;
  if (ownIds.has(ref)) return place.report("conflict", `"${ref}" is this registry's own. Edit its definition instead.`);
  const built = [...context.tables.spans.values()].find(({ builders }) => builders.some(({ name }) => name === ref));
  if (built) return place.report("unknown-reference", `"${ref}" is a builder. Write its span type, "${built.id}".`);
  return context.unknown(
    "signal",
    ref,
    tables.flatMap((other) => [...other.keys()]),
    place,
  );
}

function checkNewLinks(amendment: Amendment, span: SpanType | undefined, all: Amendment[]): void {
  const rivals = all.filter((other) => other !== amendment && other.ref === amendment.ref);
  const taken = [span, ...rivals].flatMap((holder) => holder?.links?.map(({ name }) => name) ?? []);
  for (const link of (amendment.links ?? []).filter(({ name }) => taken.includes(name))) {
    placeOf(link, "name").report("conflict", `"${span?.id}" already has a link "${link.name}". Choose another name.`);
  }
}

function checkNewMatch(amendment: Amendment, all: Amendment[], context: Resolution): void {
  const { ref, match } = amendment;
  if (!match) return;
  checkCondition(match, context);
  const place = placeOf(amendment, "match");
  if (Object.keys(match).length === 0)
    place.report("wrong-value", 'An empty match fits every span. Add "attributes" or "present".');
  if (
    context.tables.spans.get(ref)?.match ||
    all.some((other) => other !== amendment && other.ref === ref && other.match)
  )
    place.report("conflict", `"${ref}" has a match already. Remove this one, or define a refinement.`);
}

function checkTightens(use: PartialUse, signal: Signal, place: Position): void {
  if (!isLooser(use, signal)) return;
  const existing = levelOn(signal, use.key);
  const fact = `"${use.key}" is ${existing} on "${signal.id}", and an amendment may only tighten.`;
  place.report("conflict", `${fact} Write ${existing}, or define a refinement.`);
}

function amend(signal: Signal | SpanType, uses: PartialUse[], amendment: Amendment): Signal {
  // A refinement may already ask for more than the amendment of its base does.
  const tighter = uses.filter((use) => !isLooser(use, signal));
  const attributes = completeUses(overlay(signal.attributes, tighter));
  const match = signal.id === amendment.ref && amendment.match && { match: toCondition(amendment.match) };
  return { ...signal, attributes, ...match, ...("links" in signal && withRelations(signal, amendment)) };
}
