import type { Format, Place } from "../read/types.js";
import type { Attributes, SpanRecord } from "../record.js";
import { Column } from "./column.js";
import { hashText, KEY_WORDS, mix } from "./keys.js";

/** What the index holds of some spans, in the order in which they were read. */
export interface RowData {
  /** `KEY_WORDS` for each row. */
  keys: Int32Array;
  /** Two words for each row, both zero for a root. */
  parents: Int32Array;
  starts: Float64Array;
  lines: Uint32Array;
  /** Two words for each row, only where copies are looked for: the end's low bits, then name and richness. */
  likeness: Int32Array;
}

/** Ends are kept in these steps, modulo 2^32, which is enough to tell whether two are a microsecond apart. */
export const END_STEPS_PER_MICRO = 4;
export const RICHNESS_BITS = 14;

/** Between copies with as many facts, the format that keeps most wins. */
const FIDELITY: Record<Format, number> = {
  jaeger: 0,
  console: 1,
  mirror: 1,
  tempo: 2,
  "jaeger-v3": 2,
  otlp: 3,
  "otlp-protobuf": 3,
};

export class Rows {
  readonly #keys = new Column<Int32Array>(Int32Array);
  readonly #parents = new Column<Int32Array>(Int32Array);
  readonly #starts = new Column<Float64Array>(Float64Array);
  readonly #lines = new Column<Uint32Array>(Uint32Array);
  readonly #likeness = new Column<Int32Array>(Int32Array);

  /** `ids` is what `decodeIds` wrote. */
  add(ids: Int32Array, start: number, line: number): void {
    const key = this.#keys.extend(KEY_WORDS);
    const parent = this.#parents.extend(2);
    for (let word = 0; word < KEY_WORDS; word++) this.#keys.values[key + word] = ids[word] ?? 0;
    for (let word = 0; word < 2; word++) this.#parents.values[parent + word] = ids[KEY_WORDS + word] ?? 0;
    // Not `push`, whose one store serves every kind of array and is slow for it.
    const row = this.#starts.extend(1);
    this.#lines.extend(1);
    this.#starts.values[row] = start;
    this.#lines.values[row] = line;
  }

  addLikeness(record: SpanRecord, { format, end }: Place): void {
    const richness = Math.min(factsIn(record), (1 << (RICHNESS_BITS - 2)) - 1) * 4 + FIDELITY[format];
    // Jaeger rounds the start and the duration down, so the true end is up to two microseconds later.
    const likelyEnd = format === "jaeger" ? end + 1 : end;
    this.#likeness.push((likelyEnd * END_STEPS_PER_MICRO) | 0);
    this.#likeness.push((mix(hashText(record.name)) << RICHNESS_BITS) | richness);
  }

  append({ keys, parents, starts, lines, likeness }: RowData): void {
    this.#keys.append(keys);
    this.#parents.append(parents);
    this.#starts.append(starts);
    this.#lines.append(lines);
    this.#likeness.append(likeness);
  }

  /** Gives a copy of the rows, and starts again. */
  take(): RowData {
    return this.#data((column) => column.take());
  }

  /** Gives the rows without copying them. */
  view(): RowData {
    return this.#data((column) => column.values.subarray(0, column.length) as typeof column.values);
  }

  #data(of: <Values extends Int32Array | Uint32Array | Float64Array>(column: Column<Values>) => Values): RowData {
    return {
      keys: of(this.#keys),
      parents: of(this.#parents),
      starts: of(this.#starts),
      lines: of(this.#lines),
      likeness: of(this.#likeness),
    };
  }
}

function factsIn(record: SpanRecord): number {
  let facts = sizeOf(record.attributes);
  for (const event of record.events) facts += 1 + sizeOf(event.attributes);
  for (const link of record.links) facts += 1 + sizeOf(link.attributes);
  if (record.resource) facts++;
  if (record.scope) facts++;
  if (record.status_message) facts++;
  return facts;
}

function sizeOf(attributes: Attributes): number {
  let size = 0;
  for (const _ in attributes) size++;
  return size;
}
