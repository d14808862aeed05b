import { ROLES, type Role } from "../table/roles.js";
import type { Step } from "../table/steps.js";
import type { Table } from "../table/table.js";
import { Flag } from "../table/task.js";
import { addTokens, noTokens, type Tokens } from "../tokens.js";

export interface Group {
  /** Its value for each dimension; `null` for spans that have none. */
  key: Record<string, string | null>;
  spans: number;
  failedSpans: number;
  errorRate: number;
  /** Nearest-rank percentiles, or `null` where it has no span to take them from. */
  durationMs: { p50: number; p95: number; p99: number } | null;
  /** `null` where none of its spans is credited with any. */
  tokens: Tokens | null;
  /** Its spans that may have spent more than they show. */
  spansWithoutUsage: number;
}

interface Tally extends Pick<Group, "spans" | "failedSpans" | "tokens" | "spansWithoutUsage"> {
  firstRow: number;
  /** How many of its spans the percentiles are taken over. */
  timed: number;
}

/** Sums the selected rows of a table by their values in some of its columns. */
export class Groups {
  readonly #table: Table;
  readonly #columns: Int32Array[];
  readonly #timedRole: number;
  readonly #tallies: Tally[] = [];
  /** By row, counted from 1; 0 for a row that is not selected. */
  readonly #groupOf: Int32Array;

  constructor(table: Table, columns: Int32Array[], timed: Role | undefined, selected: (row: number) => boolean) {
    this.#table = table;
    this.#columns = columns;
    this.#timedRole = timed ? ROLES.indexOf(timed) : -1;
    this.#groupOf = new Int32Array(table.order.length);
    const numbers = new Map<number | string, number>();
    for (let row = 0; row < this.#groupOf.length; row++) {
      if (!selected(row)) continue;
      const key = columns.length === 1 ? (columns[0]?.[row] as number) : columns.map((column) => column[row]).join();
      let number = numbers.get(key);
      if (number === undefined) {
        number = this.#tallies.push({
          firstRow: row,
          spans: 0,
          failedSpans: 0,
          timed: 0,
          tokens: null,
          spansWithoutUsage: 0,
        });
        numbers.set(key, number);
      }
      this.#groupOf[row] = number;
      const tally = this.#tallyOf(row) as Tally;
      tally.spans++;
      if ((table.flags[row] as number) & Flag.failed) tally.failedSpans++;
      if (this.#isTimed(row)) tally.timed++;
    }
  }

  has(row: number): boolean {
    return this.#groupOf[row] !== 0;
  }

  credit({ row, counted, doubt }: Step): void {
    const tally = this.#tallyOf(row) as Tally;
    if (counted) {
      tally.tokens ??= noTokens();
      addTokens(tally.tokens, counted);
    } else if (doubt) {
      tally.spansWithoutUsage++;
    }
  }

  /** The largest first. */
  list(names: string[]): Group[] {
    const durations = this.#durations();
    const groups = this.#tallies.map(({ firstRow, spans, failedSpans, tokens, spansWithoutUsage }, group) => {
      const values = this.#columns.map((column) => this.#table.labels[column[firstRow] as number] ?? null);
      const key = Object.fromEntries(names.map((name, column) => [name, values[column] ?? null]));
      const durationMs = percentiles(durations[group] as Float64Array);
      const errorRate = failedSpans / spans;
      return {
        name: values.join(),
        group: { key, spans, failedSpans, errorRate, durationMs, tokens, spansWithoutUsage },
      };
    });
    return groups.sort((a, b) => b.group.spans - a.group.spans || (a.name < b.name ? -1 : 1)).map(({ group }) => group);
  }

  #tallyOf(row: number): Tally | undefined {
    return this.has(row) ? this.#tallies[(this.#groupOf[row] as number) - 1] : undefined;
  }

  #isTimed(row: number): boolean {
    const { duration, role } = this.#table;
    return (this.#timedRole < 0 || role[row] === this.#timedRole) && (duration[row] as number) >= 0;
  }

  /** Each group's durations, as slices of one array. */
  #durations(): Float64Array[] {
    const { duration } = this.#table;
    let size = 0;
    const starts = this.#tallies.map(({ timed }) => {
      size += timed;
      return size - timed;
    });
    const all = new Float64Array(size);
    const ends = [...starts];
    for (let row = 0; row < this.#groupOf.length; row++) {
      if (!this.has(row) || !this.#isTimed(row)) continue;
      all[(ends[(this.#groupOf[row] as number) - 1] as number)++] = duration[row] as number;
    }
    return starts.map((start, group) => all.subarray(start, ends[group]));
  }
}

function percentiles(micros: Float64Array): Group["durationMs"] {
  if (micros.length === 0) return null;
  micros.sort();
  const at = (percent: number) => Math.round(micros[Math.ceil((percent * micros.length) / 100) - 1] as number) / 1000;
  return { p50: at(50), p95: at(95), p99: at(99) };
}
