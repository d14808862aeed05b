import { ROLES, type Role } from "#model";
import type { Step } from "../table/steps.js";
import type { Table } from "../table/table.js";
import { Flag } from "../table/task.js";
import { sumOf, type Tokens } from "../tokens.js";
import { type Percentiles, percentilesByGroup } from "./percentiles.js";

export interface Group {
  /** Its value for each dimension; `null` for spans that have none. */
  key: Record<string, string | null>;
  spans: number;
  failedSpans: number;
  errorRate: number;
  /** Nearest-rank percentiles, or `null` where it has no span to take them from. */
  durationMs: Percentiles | null;
  /** `null` where none of its spans is credited with any. */
  tokens: Tokens | null;
  /** Its spans that may have spent more than they show. */
  spansWithoutUsage: number;
}

/** A dimension's name, and its label for each row. */
export type NamedColumn = [name: string, labels: Int32Array];

const UNSELECTED = -1;

/** Sums the selected rows of a table by their values in some of its columns. It writes over the first of those. */
export class Groups {
  readonly #table: Table;
  readonly #groups: Group[] = [];
  readonly #groupOf: Int32Array;

  constructor(table: Table, columns: NamedColumn[], selected: (row: number) => boolean) {
    const [[, first], ...others] = columns as [NamedColumn, ...NamedColumn[]];
    this.#table = table;
    const groups = this.#groups;
    const byLabel: number[] = Array(table.labels.length);
    const byLabels = new Map<string, number>();
    const add = (row: number) => groups.push(emptyGroup(table, columns, row)) - 1;
    const numberOf = (row: number) => {
      const label = first[row] as number;
      if (others.length === 0) {
        byLabel[label] ??= add(row);
        return byLabel[label];
      }
      const key = others.reduce((key, [, labels]) => `${key} ${labels[row]}`, `${label}`);
      if (!byLabels.has(key)) byLabels.set(key, add(row));
      return byLabels.get(key) as number;
    };
    this.#groupOf = first.subarray(0, table.index.size);
    countRows(table, groups, this.#groupOf, (row) => (selected(row) ? numberOf(row) : UNSELECTED));
  }

  has(row: number): boolean {
    return this.#groupOf[row] !== UNSELECTED;
  }

  credit({ row, counted, doubt }: Step): void {
    const group = this.#groups[this.#groupOf[row] as number] as Group;
    if (counted) group.tokens = sumOf(group.tokens ?? undefined, counted) as Tokens;
    else if (doubt) group.spansWithoutUsage++;
  }

  /** The groups, the largest first. This uses up the table's durations, so it comes last. */
  finish(timed: Role | undefined): Group[] {
    timeGroups(this.#table, this.#groups, this.#groupOf, timed);
    const named = this.#groups.map((group) => ({ group, name: Object.values(group.key).join() }));
    return named.sort((a, b) => b.group.spans - a.group.spans || (a.name < b.name ? -1 : 1)).map(({ group }) => group);
  }
}

function emptyGroup({ labels }: Table, columns: NamedColumn[], row: number): Group {
  const key = Object.fromEntries(columns.map(([name, column]) => [name, labels[column[row] as number] ?? null]));
  return { key, spans: 0, failedSpans: 0, errorRate: 0, durationMs: null, tokens: null, spansWithoutUsage: 0 };
}

function countRows({ flags }: Table, groups: Group[], groupOf: Int32Array, numberOf: (row: number) => number): void {
  for (let row = 0; row < groupOf.length; row++) {
    const number = numberOf(row);
    groupOf[row] = number;
    if (number === UNSELECTED) continue;
    const group = groups[number] as Group;
    group.spans++;
    if ((flags[row] as number) & Flag.failed) group.failedSpans++;
  }
  for (const group of groups) group.errorRate = group.failedSpans / group.spans;
}

/** Where no selected span has the `timed` role, as in a hub's mirror, every span is timed. */
function timeGroups({ duration, role }: Table, groups: Group[], groupOf: Int32Array, timed: Role | undefined): void {
  const timedRole = timed && ROLES.indexOf(timed);
  const timesAll = !timed || !groupOf.some((number, row) => number !== UNSELECTED && role[row] === timedRole);
  let size = 0;
  for (let row = 0; row < groupOf.length; row++) {
    const number = groupOf[row] as number;
    const micros = duration[row] as number;
    if (number === UNSELECTED || !(micros >= 0) || !(timesAll || role[row] === timedRole)) continue;
    duration[size] = Math.round(micros) / 1000;
    groupOf[size++] = number;
  }
  const percentiles = percentilesByGroup(duration.subarray(0, size), groupOf.subarray(0, size), groups.length);
  for (const [number, group] of groups.entries()) group.durationMs = percentiles[number] ?? null;
}
