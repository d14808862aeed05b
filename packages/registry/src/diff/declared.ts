import {
  type Change,
  lineage,
  type Model,
  type Scalar,
  type Section,
  SIGNAL_SECTIONS,
  type Signal,
  undoChanges,
} from "#model";

type Rename = Extract<Change, { op: "rename" }>;

const defines = (model: Model, section: Section, id: string) => model[section].some((entry) => entry.id === id);

/** The declared changes that apply to these models, with the renames that deprecations declare. */
export function completeDeclared(before: Model, after: Model, declared: readonly Change[]): Change[] {
  const stated = (key: string) => declared.some((change) => change.op === "rename" && change.from === key);
  const implied = deprecationRenames(before, after).filter(({ from }) => !stated(from));
  const changes: Change[] = [];
  let model = after;
  const all = [...implied, ...declared];
  for (const [index, change] of [...all.entries()].reverse()) {
    const steps =
      change.op === "rename" ? renameSteps(change, model) : [withMerges(change, all.slice(0, index), before)];
    changes.unshift(...steps);
    model = undoChanges(model, steps);
  }
  return changes;
}

/** An old id that stays defined, as a deprecated one does, is added again after the rename. */
function renameSteps(rename: Rename, after: Model): Change[] {
  const { section, from, to, on } = rename;
  if (!defines(after, section, to) || from === to) return [];
  // A refinement of the old type is an addition, not its successor.
  if (section !== "attributes" && lineage(after[section], to).includes(from)) return [];
  return !on && defines(after, section, from) ? [rename, { op: "add", section, ids: [from] }] : [rename];
}

/** A value mapped onto one that was there already merges with it, which that one's mapping to itself records. */
function withMerges(change: Change, earlier: Change[], before: Model): Change {
  if (change.op !== "map_values") return change;
  const oldKey = earlier.reduceRight(
    (key, other) => (other.op === "rename" && other.to === key ? other.from : key),
    change.key,
  );
  const members = before.attributes.find(({ id }) => id === oldKey)?.members ?? [];
  const merged = members.filter(
    ({ value }) => change.values.some(([, to]) => to === value) && !change.values.some(([from]) => from === value),
  );
  return { ...change, values: [...merged.map(({ value }): [Scalar, Scalar] => [value, value]), ...change.values] };
}

/** `renamed_to` counts once a new attribute has taken the old one's place, or joined it, wherever that is used. */
function deprecationRenames(before: Model, after: Model): Rename[] {
  const signals = SIGNAL_SECTIONS.flatMap((section): Signal[] => after[section]);
  const uses = (signal: Signal, key: string) => signal.attributes.some((use) => use.key === key);
  return after.attributes.flatMap(({ id: from, deprecated }): Rename[] => {
    const to = deprecated?.renamedTo;
    if (to === undefined || !defines(before, "attributes", from) || defines(before, "attributes", to)) return [];
    return signals.every((signal) => !uses(signal, from) || uses(signal, to))
      ? [{ op: "rename", section: "attributes", from, to }]
      : [];
  });
}
