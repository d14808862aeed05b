import { END_STEPS_PER_MICRO, RICHNESS_BITS, type RowData } from "./rows.js";
import type { SpanIndex } from "./span-index.js";

/** How many different spans with one id a row is compared with. It keeps a file in which all ids are the same quick. */
const MAX_COMPARISONS = 16;

/**
 * Marks the rows that are poorer copies of a span in another file: the same ids, parent and name, and times within a
 * microsecond. Between equals the path that sorts first wins, so the order of the inputs never matters.
 */
export function findCopies(index: SpanIndex, rows: RowData, paths: readonly string[]): Uint8Array | undefined {
  if (index.repeats.length === 0) return undefined;
  const poorer = new Uint8Array(index.size);
  // By the first row of each distinct span; zero stands for that row itself, or for the end of the chain.
  const nextSpan = new Int32Array(index.size);
  const bestCopy = new Int32Array(index.size);
  const lastCopy = new Int32Array(index.size);

  const richness = (row: number) => (rows.likeness[row * 2 + 1] ?? 0) & ((1 << RICHNESS_BITS) - 1);
  const pathOf = (row: number) => paths[index.fileOf(row)] ?? "";
  const beats = (a: number, b: number) =>
    richness(a) > richness(b) || (richness(a) === richness(b) && pathOf(a) < pathOf(b));

  /** The earlier span that `row` is a copy of. If there is none, it joins the chain as a span of its own. */
  const originalOf = (row: number): number | undefined => {
    let span = index.firstWithId(row);
    for (let tried = 0; tried < MAX_COMPARISONS; tried++) {
      if (index.fileOf(lastCopy[span] || span) !== index.fileOf(row) && areAlike(rows, span, row)) return span;
      nextSpan[span] ||= row;
      span = nextSpan[span] ?? row;
      if (span === row) break;
    }
    return undefined;
  };

  for (const row of index.repeats) {
    const span = originalOf(row);
    if (span === undefined) continue;
    const best = bestCopy[span] || span;
    lastCopy[span] = row;
    if (beats(row, best)) bestCopy[span] = row;
    poorer[bestCopy[span] === row ? best : row] = 1;
  }
  return poorer.includes(1) ? poorer : undefined;
}

function areAlike({ parents, starts, likeness }: RowData, a: number, b: number): boolean {
  const endsApart = ((likeness[a * 2] ?? 0) - (likeness[b * 2] ?? 0)) | 0;
  return (
    parents[a * 2] === parents[b * 2] &&
    parents[a * 2 + 1] === parents[b * 2 + 1] &&
    ((likeness[a * 2 + 1] ?? 0) ^ (likeness[b * 2 + 1] ?? 0)) >>> RICHNESS_BITS === 0 &&
    (Object.is(starts[a], starts[b]) || Math.abs((starts[a] ?? 0) - (starts[b] ?? 0)) <= 1) &&
    Math.abs(endsApart) <= END_STEPS_PER_MICRO
  );
}
