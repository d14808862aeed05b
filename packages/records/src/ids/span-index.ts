import type { SpanRecord } from "../record.js";
import { Column } from "./column.js";
import { KEY_WORDS, mix, spanIdAt, spanIdOfKey } from "./keys.js";
import { type RowData, Rows } from "./rows.js";

/** What `parentOf` gives for a span that names no parent. */
export const ROOT = -1;
/** What a look-up gives for a span that is not in the input. */
export const ABSENT = -2;

const SLOTS_PER_ROW = 1.5;

/** Finds spans by their ids. A span is known by its row: its position in the input. */
export class SpanIndex {
  readonly size: number;
  readonly traces: number;
  /** Microseconds since the epoch, by row. NaN where the time could not be read. */
  readonly start: Float64Array;
  /** The rows whose ids an earlier row has. */
  readonly repeats: Int32Array;
  readonly #keys: Int32Array;
  readonly #parents: Int32Array;
  readonly #lines: Uint32Array;
  readonly #firstRows: readonly number[];
  /** An open-addressed table of rows, each plus one. */
  readonly #slots: Int32Array;

  /** `firstRows` has the first row of each file. */
  constructor({ keys, parents, starts, lines }: RowData, firstRows: readonly number[]) {
    this.size = starts.length;
    this.start = starts;
    this.#keys = keys;
    this.#parents = parents;
    this.#lines = lines;
    this.#firstRows = firstRows;
    this.#slots = new Int32Array(Math.ceil(this.size * SLOTS_PER_ROW) + 1);
    this.traces = countTraces(keys, this.#slots);
    this.repeats = this.#fill();
  }

  /** The row with the key at `offset`, or `ABSENT`. */
  find(keys: Int32Array, offset: number): number {
    return this.#rowOf(keys, offset, keys, offset + 2);
  }

  /** A row, `ROOT` or `ABSENT`. */
  parentOf(row: number): number {
    const parents = this.#parents;
    if (parents[row * 2] === 0 && parents[row * 2 + 1] === 0) return ROOT;
    return this.#rowOf(this.#keys, row * KEY_WORDS, parents, row * 2);
  }

  firstWithId(row: number): number {
    const first = this.find(this.#keys, row * KEY_WORDS);
    return first === ABSENT ? row : first;
  }

  /** Each row's trace, numbered from 0 in the order of first appearance. */
  traceOrdinals(): Int32Array {
    const ordinals = new Int32Array(this.size);
    countTraces(this.#keys, new Int32Array(this.#slots.length), ordinals);
    return ordinals;
  }

  spanId(row: number): string {
    return spanIdOfKey(this.#keys, row * KEY_WORDS);
  }

  parentId(row: number): string {
    return spanIdAt(this.#parents, row * 2);
  }

  locate(row: number): { file: number; line: number } {
    return { file: this.fileOf(row), line: this.#lines[row] ?? 0 };
  }

  fileOf(row: number): number {
    let [low, high] = [0, this.#firstRows.length - 1];
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if ((this.#firstRows[middle] ?? 0) <= row) low = middle;
      else high = middle - 1;
    }
    return low;
  }

  #rowOf(traces: Int32Array, traceAt: number, spans: Int32Array, spanAt: number): number {
    return (this.#slots[this.#slotOf(traces, traceAt, spans, spanAt)] || ABSENT + 1) - 1;
  }

  /** The slot that holds the span with these ids, or the empty one where it would go. */
  #slotOf(traces: Int32Array, traceAt: number, spans: Int32Array, spanAt: number): number {
    const keys = this.#keys;
    const slots = this.#slots;
    const a = traces[traceAt] ?? 0;
    const b = traces[traceAt + 1] ?? 0;
    const c = spans[spanAt] ?? 0;
    const d = spans[spanAt + 1] ?? 0;
    for (let slot = firstSlot(mix(mix(a ^ mix(b)) ^ c) ^ d, slots); ; slot = nextSlot(slot, slots)) {
      const at = ((slots[slot] ?? 0) - 1) * KEY_WORDS;
      if (at < 0 || (keys[at + 3] === d && keys[at + 2] === c && keys[at + 1] === b && keys[at] === a)) return slot;
    }
  }

  #fill(): Int32Array {
    const keys = this.#keys;
    const slots = this.#slots.fill(0);
    const repeats = new Column<Int32Array>(Int32Array);
    for (let row = 0, at = 0; row < this.size; row++, at += KEY_WORDS) {
      // Spans without an id are not one another's repeats.
      if (keys[at + 2] === 0 && keys[at + 3] === 0) continue;
      const slot = this.#slotOf(keys, at, keys, at + 2);
      if (slots[slot] === 0) slots[slot] = row + 1;
      else repeats.push(row);
    }
    return repeats.take();
  }
}

/** An index of records in memory, as one file whose lines are their positions from 1. */
export function indexRecords(records: readonly SpanRecord[]): SpanIndex {
  const rows = new Rows();
  for (const [at, record] of records.entries()) rows.add(record, at + 1);
  return new SpanIndex(rows.view(), [0]);
}

const firstSlot = (hash: number, slots: Int32Array): number => (mix(hash) & 0x7fffffff) % slots.length;
const nextSlot = (slot: number, slots: Int32Array): number => (slot + 1 === slots.length ? 0 : slot + 1);

/** `slots` is an empty table to work in. */
function countTraces(keys: Int32Array, slots: Int32Array, ordinals?: Int32Array): number {
  let traces = 0;
  for (let at = 0; at < keys.length; at += KEY_WORDS) {
    const a = keys[at] ?? 0;
    const b = keys[at + 1] ?? 0;
    let slot = firstSlot(a ^ mix(b), slots);
    let held = slots[slot] ?? 0;
    while (held !== 0 && (keys[held - 1] !== a || keys[held] !== b)) {
      slot = nextSlot(slot, slots);
      held = slots[slot] ?? 0;
    }
    if (ordinals) ordinals[at / KEY_WORDS] = held === 0 ? traces : (ordinals[(held - 1) / KEY_WORDS] ?? 0);
    if (held !== 0) continue;
    slots[slot] = at + 1;
    traces++;
  }
  return traces;
}
