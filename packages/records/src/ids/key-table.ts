import { KEY_WORDS, mix } from "./keys.js";

const SLOTS_PER_ROW = 1.5;
/** How many rows' slots are fetched together, so that their waits for memory overlap. */
const BLOCK = 32;

/**
 * An open-addressed hash table of rows, by their whole key or by their trace alone. A slot holds a row plus one in its low
 * bits, and hash in the rest, which saves fetching the keys of most rows that do not match.
 */
export class KeyTable {
  readonly #keys: Int32Array;
  readonly #slots: Int32Array;
  readonly #rowMask: number;
  /** All bits where span ids count, and none where they do not. */
  #spanMask = 0;

  constructor(keys: Int32Array) {
    const rows = keys.length / KEY_WORDS;
    this.#keys = keys;
    this.#slots = new Int32Array(Math.ceil(rows * SLOTS_PER_ROW) + 1);
    this.#rowMask = -1 >>> Math.clz32(rows | 1);
  }

  /** Empties the table and enters every row. Those whose trace or span is there already go to `onRepeat` instead. */
  fill(by: "trace" | "span", onRepeat: (row: number, first: number) => void): void {
    this.#spanMask = by === "span" ? -1 : 0;
    this.#slots.fill(0);
    const rows = this.#keys.length / KEY_WORDS;
    const work = new Int32Array(BLOCK * 2);
    for (let row = 0; row < rows; row += BLOCK) this.#enter(row, Math.min(BLOCK, rows - row), work, onRepeat);
  }

  /** The row with the trace hash at `traceAt` and the span id at `spanAt`, or -1. */
  find(traces: Int32Array, traceAt: number, spans: Int32Array, spanAt: number): number {
    const slot = this.#slotOf(this.#hash(traces, traceAt, spans, spanAt), traces, traceAt, spans, spanAt);
    return ((this.#slots[slot] ?? 0) & this.#rowMask) - 1;
  }

  #enter(firstRow: number, count: number, work: Int32Array, onRepeat: (row: number, first: number) => void): void {
    const keys = this.#keys;
    const slots = this.#slots;
    for (let n = 0, at = firstRow * KEY_WORDS; n < count; n++, at += KEY_WORDS)
      work[n] = this.#hash(keys, at, keys, at + 2);
    // Read only to bring them into the cache.
    for (let n = 0; n < count; n++) work[BLOCK + n] = slots[this.#firstSlot(work[n] ?? 0)] ?? 0;
    for (let n = 0, at = firstRow * KEY_WORDS; n < count; n++, at += KEY_WORDS) {
      const hash = work[n] ?? 0;
      const slot = this.#slotOf(hash, keys, at, keys, at + 2);
      const held = (slots[slot] ?? 0) & this.#rowMask;
      if (held === 0) slots[slot] = (hash & ~this.#rowMask) | (firstRow + n + 1);
      else onRepeat(firstRow + n, held - 1);
    }
  }

  #hash(traces: Int32Array, traceAt: number, spans: Int32Array, spanAt: number): number {
    const span = (mix(spans[spanAt] ?? 0) ^ (spans[spanAt + 1] ?? 0)) & this.#spanMask;
    return mix(mix(mix(traces[traceAt] ?? 0) ^ (traces[traceAt + 1] ?? 0)) ^ span);
  }

  #firstSlot(hash: number): number {
    return (hash & 0x7fffffff) % this.#slots.length;
  }

  /** The slot that holds this key, or the empty one where it would go. */
  #slotOf(hash: number, traces: Int32Array, traceAt: number, spans: Int32Array, spanAt: number): number {
    const keys = this.#keys;
    const slots = this.#slots;
    for (let slot = this.#firstSlot(hash); ; slot = slot + 1 === slots.length ? 0 : slot + 1) {
      const held = slots[slot] ?? 0;
      if (held === 0) return slot;
      if (((held ^ hash) & ~this.#rowMask) !== 0) continue;
      const at = ((held & this.#rowMask) - 1) * KEY_WORDS;
      const sameSpan = this.#spanMask === 0 || (keys[at + 2] === spans[spanAt] && keys[at + 3] === spans[spanAt + 1]);
      if (sameSpan && keys[at] === traces[traceAt] && keys[at + 1] === traces[traceAt + 1]) return slot;
    }
  }
}
