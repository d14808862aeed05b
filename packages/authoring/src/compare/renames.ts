import { closest } from "#common";
import { type Change, type Documented, type Model, removedEntries, type Section } from "#model";

export type Declarable = Extract<Change, { op: "rename" | "map_values" }>;

/** Removals that look like one half of a rename or a value map, each as the change that would declare it. */
export function likelyRenames(changes: Change[], after: Model): Declarable[] {
  return changes.flatMap((change): Declarable[] => {
    if (change.op === "add") return renamedEntries(change.section, change.ids, changes, after);
    if (change.op !== "add_values") return [];
    const { key } = change;
    const gone = changes.flatMap((other) => (other.op === "remove_values" && other.key === key ? other.members : []));
    const come = after.attributes
      .find(({ id }) => id === key)
      ?.members?.filter(({ value }) => change.values.includes(value));
    const pairs = pairUp(gone, come ?? [], () => true);
    return pairs.length > 0
      ? [{ op: "map_values", key, values: pairs.map(([from, to]) => [from.value, to.value]) }]
      : [];
  });
}

function renamedEntries(section: Section, added: string[], changes: Change[], after: Model): Declarable[] {
  const gone = removedEntries(changes, section);
  const come = after[section].filter(({ id }) => added.includes(id));
  const typeOf = (entry: Model[Section][number]) => ("type" in entry ? entry.type : undefined);
  const pairs = pairUp(gone, come, (a, b) => typeOf(a) === typeOf(b));
  return pairs.map(([from, to]) => ({ op: "rename", section, from: from.id, to: to.id }));
}

/** Pairs by the same brief, then by a similar id, then as the only two there are. */
function pairUp<T extends Documented & { id: string }>(gone: T[], come: T[], alike: (a: T, b: T) => boolean): [T, T][] {
  const free = new Set(come);
  return gone.flatMap((old): [T, T][] => {
    const candidates = [...free].filter((entry) => alike(old, entry));
    const similar = closest(
      old.id,
      candidates.map(({ id }) => id),
    );
    const partner =
      candidates.find(({ brief }) => brief !== "" && brief === old.brief) ??
      candidates.find(({ id }) => id === similar) ??
      (gone.length === 1 && candidates.length === 1 ? candidates[0] : undefined);
    return partner && free.delete(partner) ? [[old, partner]] : [];
  });
}
