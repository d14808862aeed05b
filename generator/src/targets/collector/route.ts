import { lazy } from "#common";
import {
  type Change,
  type Conventions,
  isTimeless,
  keyLifetimes,
  type Model,
  modelAt,
  parseSelection,
  type Registry,
  rewritesData,
  type Selection,
  undoChanges,
} from "#model";
import { type Crossing, type Statements, statementsFor } from "./changes.js";
import { DIALECT, dialectsOf, EVIDENCE, position } from "./detection.js";
import { all, any, oneOf } from "./ottl.js";

/** One change on the way to the target, for the spans that pass `test`. */
export interface Leg {
  change: Change;
  /** The version or dialect that the change belongs to, and which way it is crossed. */
  origin: string;
  dialect?: string;
  test: string;
  /** Missing if OTTL cannot say it. */
  statements?: Statements;
}

/** The legs that lead from any dialect or version to the target, in the order in which the shims take them. */
export function legsTo(conventions: Conventions, target: Selection): Leg[] {
  const histories = conventions.registries.map((registry) => historyLegs(conventions, registry, target));
  return [
    ...dialectLegs(conventions),
    // A registry's changes are written against its dependencies' newer keys, so it goes down before them and up after.
    ...histories.toReversed().flatMap(({ down }) => down),
    ...histories.flatMap(({ up, strays }) => [...up, ...strays]),
  ];
}

/** `later` are the changes from this one up to the model that `base` gives. */
function crossing(
  conventions: Conventions,
  direction: Crossing["direction"],
  base: () => Model,
  later: Change[],
): Crossing {
  const old = lazy(() => undoChanges(base(), later));
  const current = lazy(() => undoChanges(base(), later.slice(1)));
  const changes = conventions.registries.flatMap(({ versions }) => versions.flatMap((version) => version.changes));
  return {
    direction,
    before: direction === "up" ? old : current,
    after: direction === "up" ? current : old,
    synonyms: (keys) =>
      changes.flatMap((change) => (change.op === "map_values" && keys.includes(change.key) ? change.values : [])),
  };
}

function dialectLegs(conventions: Conventions): Leg[] {
  return dialectsOf(conventions).flatMap(({ name, changes }) => {
    const base = lazy(() => modelAt(conventions, { versions: parseSelection(conventions, name).versions }));
    return changes.flatMap((change, index) => {
      if (!rewritesData(change)) return [];
      const statements = statementsFor(change, crossing(conventions, "up", base, changes.slice(index)));
      return { change, origin: `from ${name}`, dialect: name, test: oneOf(DIALECT, [name]), statements };
    });
  });
}

function isForMetricsOrLogs(change: Change): boolean {
  if (change.op === "convert") return change.on !== undefined && !change.on.spans;
  return "section" in change && change.section === "metrics";
}

function historyLegs(conventions: Conventions, registry: Registry, target: Selection) {
  const { name, versions } = registry;
  const lifetimes = keyLifetimes(registry);
  const end = versions.findIndex(({ version }) => version === target.versions[name]);
  const steps = versions.flatMap(({ changes, version }, index) =>
    changes.map((change) => ({ change, version, index })),
  );
  const rewriting = steps.filter(({ change }) => rewritesData(change) && !isForMetricsOrLogs(change));
  const leg = (step: (typeof steps)[number], direction: Crossing["direction"], test: string): Leg => {
    const later = steps.slice(steps.indexOf(step)).map(({ change }) => change);
    return {
      change: step.change,
      origin: `${direction === "up" ? "up to" : "down from"} ${name}@${step.version}`,
      test,
      statements: statementsFor(
        step.change,
        crossing(conventions, direction, () => conventions.model, later),
      ),
    };
  };
  const isBefore = (index: number) => `${position(registry)} < ${index}`;
  // A span without a stamp may mix versions, so it gets each change whose names can mean only one thing.
  const mayMix = `${EVIDENCE} == "clues"`;
  const later = rewriting.filter(({ index }) => index > end).reverse();
  return {
    down: later.map((step) => leg(step, "down", `${position(registry)} >= ${step.index}`)),
    up: rewriting
      .filter(({ index }) => index <= end)
      .map((step) => leg(step, "up", any(isTimeless(step.change, lifetimes) && mayMix, isBefore(step.index)))),
    strays: later
      .filter(({ change }) => isTimeless(change, lifetimes))
      .map((step) => leg(step, "down", all(mayMix, isBefore(step.index)))),
  };
}
