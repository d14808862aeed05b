import { type Change, type ChangeOf, carries, lineage, type Model, type Scalar, type Section, signalsIn } from "#model";

const defines = (model: Model, section: Section, id: string) => model[section].some((entry) => entry.id === id);

/** The declared changes that apply to these models, with the renames that deprecations declare. */
export function completeDeclared(before: Model, after: Model, declared: readonly Change[]): Change[] {
  const stated = (key: string) => declared.some((change) => change.op === "rename" && change.from === key);
  const implied = deprecationRenames(before, after).filter(({ from }) => !stated(from));
  const changes: Change[] = [];
  const all = [...implied, ...declared];
  for (const [index, change] of [...all.entries()].reverse()) {
    const steps =
      change.op === "rename" ? renameSteps(change, after, changes) : [withMerges(change, all.slice(0, index), before)];
    changes.unshift(...steps);
  }
  return changes;
}

/** Whether an id was defined just before `later`, the changes that lead to `model`. */
function wasDefined(model: Model, section: Section, id: string, later: Change[]): boolean {
  for (const change of later) {
    if (!("section" in change) || change.section !== section) continue;
    if (change.op === "add" && change.ids.includes(id)) return false;
    if (change.op === "remove" && change.definition.id === id) return true;
    if (change.op === "rename" && !change.on && [change.from, change.to].includes(id)) return id === change.from;
  }
  return defines(model, section, id);
}

/** An old id that stays defined, as a deprecated one does, is added again after the rename. */
function renameSteps(rename: ChangeOf<"rename">, after: Model, later: Change[]): Change[] {
  const { section, from, to, on } = rename;
  if (!wasDefined(after, section, to, later) || from === to) return [];
  // A refinement of the old type is an addition, not its successor.
  if (section !== "attributes" && lineage(after[section], to).includes(from)) return [];
  return !on && wasDefined(after, section, from, later) ? [rename, { op: "add", section, ids: [from] }] : [rename];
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
function deprecationRenames(before: Model, after: Model): ChangeOf<"rename">[] {
  const signals = signalsIn(after);
  return after.attributes.flatMap(({ id: from, deprecated }): ChangeOf<"rename">[] => {
    const to = deprecated?.renamedTo;
    if (to === undefined || !defines(before, "attributes", from) || defines(before, "attributes", to)) return [];
    return signals.every((signal) => !carries(signal, from) || carries(signal, to))
      ? [{ op: "rename", section: "attributes", from, to }]
      : [];
  });
}
