export type TypedArray =
  Int8Array | Uint8Array | Int16Array | Uint16Array | Int32Array | Uint32Array | Float32Array | Float64Array;

/** A typed array that grows. It grows fourfold, since pages that are never written take no memory and copies do. */
export class Column<Values extends TypedArray> {
  readonly #Type: new (
    length: number,
  ) => Values;
  /** Longer than `length`. */
  values: Values;
  length = 0;
  /** `values.length`, which is slow to read where many kinds of array pass. */
  #capacity = 1024;

  constructor(Type: new (length: number) => Values) {
    this.#Type = Type;
    this.values = new Type(this.#capacity);
  }

  push(value: number): void {
    if (this.length === this.#capacity) this.#grow(this.length + 1);
    this.values[this.length++] = value;
  }

  /** Makes room for `count` more values, and gives the position of the first. */
  extend(count: number): number {
    if (this.length + count > this.#capacity) this.#grow(this.length + count);
    this.length += count;
    return this.length - count;
  }

  append(part: Values): void {
    const at = this.extend(part.length);
    this.values.set(part, at);
  }

  /** Gives a copy of what is held, and starts again. */
  take(): Values {
    const part = this.values.slice(0, this.length) as Values;
    this.length = 0;
    return part;
  }

  #grow(needed: number): void {
    while (this.#capacity < needed) this.#capacity *= 4;
    const values = new this.#Type(this.#capacity);
    values.set(this.values.subarray(0, this.length));
    this.values = values;
  }
}

/** The position of the last number that is at most `limit`, in a rising list. */
export function lastAtMost(numbers: ArrayLike<number>, limit: number): number {
  let low = 0;
  for (let high = numbers.length - 1; low < high; ) {
    const middle = (low + high + 1) >>> 1;
    if ((numbers[middle] as number) <= limit) low = middle;
    else high = middle - 1;
  }
  return low;
}
