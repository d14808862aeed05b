// The order in which changes are crossed, and by telemetry from which sources.
import type { Change, ChangeOf, Conventions, Dialect, Registry } from "../history.js";
import { defaultVersionIndex, timelessIn } from "../lifetimes.js";
import { findDialect, parseSelection, type Selection } from "../selection.js";
import { type Direction, type Leg, REPAIRS, type Sources } from "./steps.js";

interface Stop extends Omit<Leg, "steps"> {
  /** The changes between the telemetry and the newest model, once this one is `made` or while it is not. */
  ahead(made: boolean): Change[];
  dialect?: string;
}

/** Which sources cross a change, which the version with this index made. */
type Guard = (change: Change, index: number) => Sources[];

export function route(conventions: Conventions, from: Selection | undefined, to: Selection): Stop[] {
  const { registries } = conventions;
  const changesDialect = !from || from.dialect !== to.dialect;
  const dialects = changesDialect ? registries.flatMap(({ dialects }) => dialects) : [];
  const left = dialects.filter(({ name }) => !from || name === from.dialect);
  const entered = changesDialect && to.dialect && findDialect(conventions, to.dialect);

  // A registry's changes are written against its dependencies' newer keys, so it goes down before them and up after.
  const starts = registries.map((registry) => indexIn(registry, from));
  const ends = registries.map((registry) => indexIn(registry, to));
  const lows = starts.map((start, at) => Math.min(start, ends[at] as number));
  const histories = registries.map((registry, at) => {
    const { down, up, stray } = guardsTo(registry, ends[at] as number);
    const cross = (direction: Direction, dependencies: number[], guard: Guard) =>
      historyStops(registries, registry, [...dependencies.slice(0, at), ...lows.slice(at)], direction, guard);
    return { downward: cross("down", starts, down), upward: [...cross("up", ends, up), ...cross("down", ends, stray)] };
  });
  return [
    ...left.flatMap((dialect) => dialectStops(conventions, dialect, "up")),
    ...repairStops(registries),
    ...histories.toReversed().flatMap(({ downward }) => downward),
    ...histories.flatMap(({ upward }) => upward),
    ...(entered ? dialectStops(conventions, entered, "down") : []),
  ];
}

/** Telemetry without a stamp may mix versions, so it also gets the changes whose names can mean only one thing. */
function guardsTo(registry: Registry, end: number): Record<"down" | "up" | "stray", Guard> {
  const isTimeless = timelessIn(registry);
  const reachesMixed = (change: Change, direction: Direction) => isTimeless(change) || isNeglected(change, direction);
  return {
    down: (change, index) => (index > end && !isMerger(change, registry) ? [{ since: index }] : []),
    up(change, index) {
      if (index > end) return [];
      if (isAlias(change)) return [{}];
      return [{ before: index }, ...(reachesMixed(change, "up") ? [{ mixed: true }] : [])];
    },
    stray: (change, index) =>
      index > end && !isAlias(change) && reachesMixed(change, "down") ? [{ before: index, mixed: true }] : [],
  };
}

/** `positions` are the versions, by index, that the other registries are at meanwhile. */
function historyStops(all: Registry[], registry: Registry, positions: number[], direction: Direction, guard: Guard) {
  const history = registry.versions.flatMap(({ version, changes }, index) =>
    changes.map((change) => ({ change, index, owner: `${registry.name}@${version}` })),
  );
  const changes = history.map(({ change }) => change);
  const stops = history.map(({ change, index, owner }, place): Stop => {
    const sources = guard(change, index).map((some) => ({ registry: registry.name, ...some }));
    const ahead = (made: boolean) =>
      all.flatMap((other, at) =>
        other === registry ? changes.slice(place + Number(made)) : changesAfter(other, positions[at]),
      );
    return { change, direction, owner, sources, ahead };
  });
  return inOrder(stops, direction);
}

function dialectStops(conventions: Conventions, { name, changes }: Dialect, direction: Direction): Stop[] {
  const base = parseSelection(conventions, name);
  const rest = conventions.registries.flatMap((registry) => changesAfter(registry, indexIn(registry, base)));
  const sources = [direction === "up" ? { dialect: name } : {}];
  const stops = changes.map((change, place): Stop => {
    const ahead = (made: boolean) => [...changes.slice(place + Number(made)), ...rest];
    return { change, direction, owner: name, sources, ahead, dialect: name };
  });
  return inOrder(stops, direction);
}

/** Repairs are written in the default versions' keys. */
function repairStops(registries: Registry[]): Stop[] {
  const ahead = () => registries.flatMap((registry) => changesAfter(registry, defaultVersionIndex(registry)));
  return registries.flatMap(({ name, repairs = [] }) => {
    const sources = [{ registry: name, mixed: true }];
    return repairs.map((change): Stop => ({ change, direction: "up", owner: REPAIRS, sources, ahead }));
  });
}

export function indexIn({ name, versions }: Registry, selection: Selection | undefined): number {
  const wanted = selection?.versions[name];
  return versions.findLastIndex(({ version }) => wanted === undefined || version === wanted);
}

function changesAfter({ versions }: Registry, index = -1): Change[] {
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

const isAlias = (change: Change): change is ChangeOf<"rename"> => change.op === "rename" && !!change.alias;

/** A name that stands for several old ones has no way back. */
function isMerger(change: Change, registry: Registry): boolean {
  if (!isAlias(change)) return false;
  return changesAfter(registry).some((other) => isAlias(other) && other.to === change.to && other.from !== change.from);
}
