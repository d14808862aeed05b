import { byId } from "#common";
import {
  type Attribute,
  type Change,
  type Entry,
  lineage,
  type Model,
  SECTIONS,
  type Section,
  SIGNAL_SECTIONS,
  type Signal,
  type SignalSection,
  undoChanges,
  withRefinements,
} from "#model";
import { same } from "../json.js";
import { NOTHING } from "../resolve/context.js";
import { requirementOf } from "../resolve/uses.js";
import { completeDeclared } from "./declared.js";

/**
 * The changes from one model to another, such that `undoChanges(after, changes)` gives `before`.
 * Renames and value maps are never guessed: they are `declared`, and come last, so the others use the old ids.
 */
export function diffModels(before: Model, after: Model, declared: readonly Change[] = []): Change[] {
  if (before === after && declared.length === 0) return [];
  const known = completeDeclared(before, after, declared);
  const current = undoChanges(after, known);
  const additions = SECTIONS.flatMap((section): Change[] => {
    const ids = missingFrom(before[section], current[section]).map(({ id }) => id);
    return ids.length > 0 ? [{ op: "add", section, ids }] : [];
  });
  const removals = SECTIONS.toReversed().flatMap((section) =>
    missingFrom(current[section], before[section]).map((definition): Change => ({ op: "remove", section, definition })),
  );
  const restored = undoChanges(current, removals);
  const attributes = byId(restored.attributes);
  return [
    ...additions,
    ...before.attributes.flatMap((old) => diffAttribute(old, attributes.get(old.id) as Attribute)),
    ...SIGNAL_SECTIONS.flatMap((section) => diffSignals(section, before[section], restored[section])),
    ...removals,
    ...known,
  ];
}

function missingFrom(list: Model[Section], entries: Model[Section]): Model[Section][number][] {
  const ids = new Set(list.map(({ id }) => id));
  return entries.filter(({ id }) => !ids.has(id));
}

/** They tell readers how to count a span of any version, so they have no history. */
const UNVERSIONED = ["statedValues", "role", "roleWhen"];

function diffFields(section: Section, old: Entry, now: Entry, fields = Object.keys({ ...old, ...now })): Change[] {
  return fields.flatMap((field): Change[] => {
    const [from = null, to = null] = [old[field as keyof Entry], now[field as keyof Entry]];
    return same(from, to) || UNVERSIONED.includes(field) ? [] : [{ op: "edit", section, id: old.id, field, from, to }];
  });
}

function diffAttribute(old: Attribute, now: Attribute): Change[] {
  if (same(old, now)) return [];
  if (!old.members || !now.members) return diffFields("attributes", old, now);
  const [oldValues, newValues] = [old.members.map(({ value }) => value), now.members.map(({ value }) => value)];
  const values = newValues.filter((value) => !oldValues.includes(value));
  const members = old.members.filter(({ value }) => !newValues.includes(value));
  const changes: Change[] = [];
  if (values.length > 0) changes.push({ op: "add_values", key: old.id, values });
  if (members.length > 0) changes.push({ op: "remove_values", key: old.id, members });
  const [undone] = undoChanges({ ...NOTHING.model, attributes: [now] }, changes).attributes;
  return [...diffFields("attributes", old, undone as Attribute), ...changes];
}

/**
 * A change to a signal reaches its refinements too. So bases go first, each change is undone as it is found,
 * and a refinement gets changes of its own only for what is then left.
 */
function diffSignals(section: SignalSection, before: Signal[], after: Signal[]): Change[] {
  const depths = new Map(before.map(({ id, refines }) => [id, refines === undefined ? 1 : lineage(before, id).length]));
  const basesFirst = before.toSorted((a, b) => Number(depths.get(a.id)) - Number(depths.get(b.id)));
  const bases = new Set([...before, ...after].map(({ refines }) => refines));
  const signals = byId(after);
  const found: Change[][] = [];
  const step = (old: Signal, find: (now: Signal) => Change[]) => {
    const now = signals.get(old.id) as Signal;
    const changes = find(now);
    if (changes.length === 0) return;
    found.push(changes);
    const affected = bases.has(old.id) ? withRefinements([...signals.values()], [old.id]) : [now];
    for (const signal of undoChanges({ ...NOTHING.model, [section]: affected }, changes)[section])
      signals.set(signal.id, signal);
  };
  for (const old of basesFirst) step(old, (now) => diffFields(section, old, now, ["refines"]));
  for (const old of basesFirst) {
    step(old, (now) => diffLevels(section, old, now));
    step(old, (now) => diffFields(section, old, now));
  }
  return found.reverse().flat();
}

function diffLevels(section: SignalSection, old: Signal, now: Signal): Change[] {
  const [oldUses, newUses] = [old, now].map(
    ({ attributes }) => new Map(attributes.map(({ key, ...use }) => [key, use])),
  );
  return [...new Set([...old.attributes, ...now.attributes].map(({ key }) => key))].flatMap((key): Change[] => {
    const [was, is] = [oldUses?.get(key), newUses?.get(key)];
    const to = is ? requirementOf(is) : null;
    // A use that is gone is recorded whole, so that undoing the change brings its wording back too.
    const from = was && is ? requirementOf(was) : (was ?? null);
    return same(from, to) ? [] : [{ op: "level", keys: [key], on: { [section]: [old.id] }, from, to }];
  });
}
