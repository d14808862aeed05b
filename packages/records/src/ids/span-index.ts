import type { SpanRecord } from "../record.js";
import { microsOf } from "../time.js";
import { Column, lastAtMost } from "./column.js";
import { KeyTable } from "./key-table.js";
import { decodeIds, ID_WORDS, KEY_WORDS, spanIdAt } from "./keys.js";
import { type RowData, Rows } from "./rows.js";

/** What `parentOf` gives for a span that names no parent. */
export const ROOT = -1;
/** What a look-up gives for a span that is not in the input. */
export const ABSENT = -2;

/** Finds spans by their ids. A span is known by its row: its position in the input. */
export class SpanIndex {
  readonly size: number;
  readonly traces: number;
  /** Microseconds since the epoch, by row. NaN where the time could not be read. */
  readonly start: Float64Array;
  /** The rows whose ids an earlier row has. */
  readonly repeats: Int32Array;
  /** Chains each trace's rows: from its first to its last, and from there backwards. 0 ends a chain. */
  readonly #nextInTrace: Int32Array;
  readonly #keys: Int32Array;
  readonly #parents: Int32Array;
  readonly #lines: Uint32Array;
  readonly #firstRows: readonly number[];
  readonly #table: KeyTable;

  /** `firstRows` has the first row of each file. */
  constructor({ keys, parents, starts, lines }: RowData, firstRows: readonly number[]) {
    this.size = starts.length;
    this.start = starts;
    this.#keys = keys;
    this.#parents = parents;
    this.#lines = lines;
    this.#firstRows = firstRows;
    this.#table = new KeyTable(keys);
    let traces = this.size;
    const next = new Int32Array(this.size);
    this.#table.fill("trace", (row, first) => {
      traces--;
      next[row] = next[first] as number;
      next[first] = row;
    });
    this.traces = traces;
    this.#nextInTrace = next;
    const repeats = new Column<Int32Array>(Int32Array);
    this.#table.fill("span", (row) => {
      if (!isZero(keys, row * KEY_WORDS + 2)) repeats.push(row);
    });
    this.repeats = repeats.take();
  }

  /** The row with the key at `offset`, or `ABSENT`. */
  find(keys: Int32Array, offset: number): number {
    return this.#rowOf(keys, offset, keys, offset + 2);
  }

  /** A row, `ROOT` or `ABSENT`. */
  parentOf(row: number): number {
    return isZero(this.#parents, row * 2) ? ROOT : this.#rowOf(this.#keys, row * KEY_WORDS, this.#parents, row * 2);
  }

  firstWithId(row: number): number {
    const first = this.find(this.#keys, row * KEY_WORDS);
    return first === ABSENT ? row : first;
  }

  /** The rows of each trace, in the order of the input. */
  *rowsByTrace(): Generator<number[]> {
    const next = this.#nextInTrace;
    const seen = new Uint8Array(this.size);
    for (let first = 0; first < this.size; first++) {
      if (seen[first]) continue;
      const rows: number[] = [];
      for (let row = next[first]; row; row = next[row]) {
        rows.push(row);
        seen[row] = 1;
      }
      rows.push(first);
      yield rows.reverse();
    }
  }

  spanId(row: number): string {
    return spanIdAt(this.#keys, row * KEY_WORDS + 2);
  }

  locate(row: number): { file: number; line: number } {
    return { file: this.fileOf(row), line: this.#lines[row] ?? 0 };
  }

  fileOf(row: number): number {
    return lastAtMost(this.#firstRows, row);
  }

  #rowOf(traces: Int32Array, traceAt: number, spans: Int32Array, spanAt: number): number {
    const row = isZero(spans, spanAt) ? -1 : this.#table.find(traces, traceAt, spans, spanAt);
    return row < 0 ? ABSENT : row;
  }
}

/** A span without an id cannot be found, and repeats no other. */
const isZero = (words: Int32Array, at: number): boolean => words[at] === 0 && words[at + 1] === 0;

/** An index of records in memory, as one file whose lines are their positions from 1. */
export function indexRecords(records: readonly SpanRecord[]): SpanIndex {
  const rows = new Rows();
  const ids = new Int32Array(ID_WORDS);
  for (const [at, record] of records.entries()) {
    decodeIds(record, ids);
    rows.add(ids, microsOf(record.start), at + 1);
  }
  return new SpanIndex(rows.view(), [0]);
}
