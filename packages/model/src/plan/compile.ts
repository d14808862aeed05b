import type { Change, Conventions, Dialect, Registry } from "../history.js";
import { defaultVersionIndex, timelessIn } from "../lifetimes.js";
import { findDialect, parseSelection, type Selection } from "../selection.js";
import { stepsFor } from "./changes.js";
import { Crossing } from "./crossing.js";
import { type Direction, type Leg, type Plan, REPAIRS, type Sources } from "./steps.js";

/** Telemetry in these versions. Unless a stamp vouches for that, it is `mixed`: it may have other versions' names too. */
export type From = Selection & { mixed?: boolean };

/**
 * The legs that lead to `to`, in order: from one source, or without `from` from every version and dialect. A registry
 * that a selection does not name is at its newest.
 */
export function compile(conventions: Conventions, from: From | undefined, to: Selection): Plan {
  const { registries } = conventions;
  const plan: Plan = [];
  const staysInDialect = from !== undefined && from.dialect === to.dialect;
  // What a dialect that stays departs from is not to be tidied under it.
  const fixed = staysInDialect && to.dialect ? parseSelection(conventions, to.dialect).versions : {};
  const takes = ({ dialect, registry: name, since = 0, before = Infinity, mixed }: Sources) => {
    const registry = registries.find((candidate) => candidate.name === name);
    if (!from || !registry) return !from || dialect === undefined || dialect === from.dialect;
    const index = indexIn(registry, from);
    return since <= index && index < before && (!mixed || (from.mixed && !Object.hasOwn(fixed, registry.name)));
  };

  /** By registry, the changes that the telemetry has not been through. */
  const ahead = new Map(registries.map((registry) => [registry, changesAfter(registry, indexIn(registry, from))]));
  const cross = (leg: Omit<Leg, "steps">, later: (made: boolean) => Change[], dialect?: string) => {
    if (!leg.sources.some(takes)) return;
    const isUp = leg.direction === "up";
    const at = new Crossing(conventions, leg.direction, { before: later(!isUp), after: later(isUp) }, dialect);
    const steps = stepsFor(leg.change, at);
    if (steps.length > 0) plan.push({ ...leg, steps });
  };

  const crossDialect = ({ name, changes }: Dialect, direction: Direction) => {
    const base = parseSelection(conventions, name);
    const rest = registries.flatMap((registry) => changesAfter(registry, indexIn(registry, base)));
    const sources = [direction === "up" ? { dialect: name } : {}];
    for (const [index, change] of inOrder([...changes.entries()], direction)) {
      const later = (made: boolean) => [...changes.slice(index + Number(made)), ...rest];
      cross({ change, direction, owner: name, sources }, later, name);
    }
  };

  const crossHistory = (registry: Registry, direction: Direction, of: (index: number, change: Change) => Sources[]) => {
    const history = registry.versions.flatMap(({ version, changes }, index) =>
      changes.map((change) => ({ change, index, owner: `${registry.name}@${version}` })),
    );
    const all = history.map(({ change }) => change);
    for (const [position, { change, index, owner }] of inOrder([...history.entries()], direction)) {
      const sources = of(index, change).map((some) => ({ registry: registry.name, ...some }));
      const later = (made: boolean) =>
        [...ahead].flatMap(([other, changes]) => (other === registry ? all.slice(position + Number(made)) : changes));
      cross({ change, direction, owner, sources }, later);
    }
  };

  if (!staysInDialect)
    for (const dialect of registries.flatMap(({ dialects }) => dialects)) crossDialect(dialect, "up");
  for (const { name, repairs = [] } of registries) {
    const later = registries.flatMap((registry) => changesAfter(registry, defaultVersionIndex(registry)));
    const sources = [{ registry: name, mixed: true }];
    for (const change of repairs) cross({ change, direction: "up", owner: REPAIRS, sources }, () => later);
  }
  // A registry's changes are written against its dependencies' newer keys, so it goes down before them and up after.
  for (const registry of registries.toReversed()) {
    const end = indexIn(registry, to);
    crossHistory(registry, "down", (index, change) =>
      index > end && !isMerger(change, registry) ? [{ since: index }] : [],
    );
    ahead.set(registry, changesAfter(registry, Math.min(end, indexIn(registry, from))));
  }
  for (const registry of registries) {
    const end = indexIn(registry, to);
    const isTimeless = timelessIn(registry);
    crossHistory(registry, "up", (index, change) => {
      if (isAlias(change)) return index <= end ? [{}] : [];
      const mixed = isTimeless(change) || isNeglected(change, "up") ? [{ mixed: true }] : [];
      return index <= end ? [{ before: index }, ...mixed] : [];
    });
    crossHistory(registry, "down", (index, change) =>
      index > end && !isAlias(change) && (isTimeless(change) || isNeglected(change, "down"))
        ? [{ before: index, mixed: true }]
        : [],
    );
    ahead.set(registry, changesAfter(registry, end));
  }
  const entered = !staysInDialect && to.dialect && findDialect(conventions, to.dialect);
  if (entered) crossDialect(entered, "down");
  return plan;
}

function indexIn({ name, versions }: Registry, selection: Selection | undefined): number {
  const wanted = selection?.versions[name];
  return versions.findLastIndex(({ version }) => wanted === undefined || version === wanted);
}

function changesAfter({ versions }: Registry, index: number): Change[] {
  return versions.slice(index + 1).flatMap(({ changes }) => changes);
}

function inOrder<T>(items: T[], direction: Direction): T[] {
  return direction === "up" ? items : items.toReversed();
}

/** Libraries that have taken up a version's keys often lack the form that it gives their values. */
const NEGLECTED = { up: ["structured_values", "tool_responses"], down: ["message_finish_reasons"] };

function isNeglected(change: Change, direction: Direction): boolean {
  return change.op === "convert" && NEGLECTED[direction].includes(change.converter);
}

const isAlias = (change: Change): change is Extract<Change, { op: "rename" }> =>
  change.op === "rename" && !!change.alias;

/** A name that stands for several old ones has no way back. */
function isMerger(change: Change, registry: Registry): boolean {
  if (!isAlias(change)) return false;
  return changesAfter(registry, -1).some(
    (other) => isAlias(other) && other.to === change.to && other.from !== change.from,
  );
}
