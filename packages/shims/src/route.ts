import {
  type Change,
  type Conventions,
  findDialect,
  isTimeless,
  keyLifetimes,
  newestVersion,
  parseSelection,
  type Selection,
} from "#model";
import { SpanTypes } from "./span-types.js";

/** One change to apply, and where in history it stands. */
export interface Leg {
  change: Change;
  direction: "up" | "down";
  /** The changes between the span and the newest model, on reaching this leg and on leaving it. */
  laterBefore: Change[];
  laterAfter: Change[];
}

/** A place in history: how many of each list's changes have been made. */
class Position {
  readonly legs: Leg[] = [];
  readonly #made: Map<Change[], number>;

  /** The lists are in the order in which their changes apply going up. */
  constructor(made: [changes: Change[], count: number][]) {
    this.#made = new Map(made);
  }

  moveTo(changes: Change[], count: number): void {
    for (let made = this.#made.get(changes) as number; made !== count; ) {
      const direction = made < count ? "up" : "down";
      const laterBefore = this.#later();
      const change = changes[direction === "up" ? made++ : --made] as Change;
      this.#made.set(changes, made);
      this.legs.push({ change, direction, laterBefore, laterAfter: this.#later() });
    }
  }

  /** Applies changes from elsewhere in history, without moving. */
  apply(changes: Change[], direction: Leg["direction"]): void {
    const later = this.#later();
    for (const change of changes) this.legs.push({ change, direction, laterBefore: later, laterAfter: later });
  }

  #later(): Change[] {
    return [...this.#made].flatMap(([changes, made]) => changes.slice(made));
  }
}

/**
 * The changes that lead from one selection to another; both name every registry. A span that is not `trusted` to be
 * wholly in its version may mix names, so it also gets the renames and value maps from outside that stretch.
 */
export function route(conventions: Conventions, from: Selection, to: Selection, trusted: boolean): Leg[] {
  const staysInDialect = from.dialect === to.dialect;
  const dialectChanges = (name?: string) => [...((name && findDialect(conventions, name)?.changes) || [])];
  const leaving = dialectChanges(from.dialect);
  const entering = staysInDialect ? [] : dialectChanges(to.dialect);
  const fixed = staysInDialect && to.dialect ? parseSelection(conventions, to.dialect).versions : {};

  const histories = conventions.registries.map((registry) => {
    const countAt = ({ versions }: Selection) => {
      const index = registry.versions.findIndex(({ version }) => version === versions[registry.name]);
      return registry.versions.slice(0, index + 1).reduce((count, { changes }) => count + changes.length, 0);
    };
    const changes = registry.versions.flatMap((version) => version.changes);
    return { registry, changes, start: countAt(from), end: countAt(to) };
  });
  const position = new Position([
    [leaving, 0],
    [entering, entering.length],
    ...histories.map(({ changes, start }): [Change[], number] => [changes, start]),
  ]);

  if (!staysInDialect) position.moveTo(leaving, leaving.length);
  // A registry's changes are written against its dependencies' newer keys, so it goes down before them and up after.
  for (const { changes, start, end } of histories.toReversed()) if (end < start) position.moveTo(changes, end);
  for (const { registry, changes, start, end } of histories) {
    if (trusted || Object.hasOwn(fixed, registry.name)) {
      position.moveTo(changes, end);
      continue;
    }
    const lifetimes = keyLifetimes(registry);
    const timeless = (stretch: Change[]) => stretch.filter((change) => isTimeless(change, lifetimes));
    const earlier = changes.slice(0, Math.min(start, end));
    position.apply([...timeless(earlier), ...earlier.filter(isStructuring)], "up");
    position.moveTo(changes, end);
    position.apply(timeless(changes.slice(Math.max(start, end))).reverse(), "down");
  }
  position.moveTo(entering, 0);
  return position.legs;
}

/** Libraries that have taken up a version's keys often still write JSON text where it wants structures. */
function isStructuring(change: Change): boolean {
  return change.op === "convert" && change.converter === "structured_values";
}

/** The span types of these versions. */
export function typesAt(conventions: Conventions, selection: Selection): SpanTypes {
  const legs = route(conventions, selection, newestSelection(conventions), true);
  return new SpanTypes(conventions.model, legs[0]?.laterBefore ?? []);
}

export function newestSelection({ registries }: Conventions): Selection {
  return {
    versions: Object.fromEntries(registries.map((registry) => [registry.name, newestVersion(registry).version])),
  };
}
