import { lastAtMost } from "#records";

export interface Percentiles {
  p50: number;
  p95: number;
  p99: number;
}

const BLOCK = 4096;

/** Whole microseconds. A group may have one, or millions, which a plain list would hold at several times their size. */
export class Durations {
  #latest: number[] = [];
  #blocks: (Uint32Array | Float64Array)[] | undefined;

  add(microseconds: number): void {
    if (this.#latest.push(microseconds) < BLOCK) return;
    const Block = this.#latest.every((value) => value < 2 ** 32) ? Uint32Array : Float64Array;
    this.#blocks ??= [];
    this.#blocks.push(new Block(this.#latest).sort());
    this.#latest = [];
  }

  /** By nearest rank. */
  percentilesInMs(): Percentiles | null {
    const blocks = [...(this.#blocks ?? []), new Float64Array(this.#latest).sort()];
    const count = blocks.reduce((sum, { length }) => sum + length, 0);
    const at = (percent: number) => valueAtRank(blocks, Math.ceil((percent * count) / 100)) / 1000;
    return count === 0 ? null : { p50: at(50), p95: at(95), p99: at(99) };
  }
}

/** The least value that `rank` of them do not exceed, found by halving, so that the sorted blocks need no merging. */
function valueAtRank(blocks: ArrayLike<number>[], rank: number): number {
  if (blocks.length === 1) return blocks[0]?.[rank - 1] as number;
  const countUpTo = (limit: number) =>
    blocks.reduce((sum, block) => sum + ((block[0] as number) <= limit ? lastAtMost(block, limit) + 1 : 0), 0);
  let low = 0;
  for (let high = Number.MAX_SAFE_INTEGER; low < high; ) {
    const middle = low + Math.floor((high - low) / 2);
    if (countUpTo(middle) >= rank) high = middle;
    else low = middle + 1;
  }
  return low;
}
