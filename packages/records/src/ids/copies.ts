import type { InputSource } from "../input/source.js";
import { END_STEPS_PER_MICRO, RICHNESS_BITS, type RowData } from "./rows.js";
import type { SpanIndex } from "./span-index.js";

/** How many different spans with one id a row is compared with. It keeps a file in which all ids are the same quick. */
const MAX_COMPARISONS = 16;

/**
 * Marks the rows that are poorer copies of a span in another file: the same ids, parent and name, and times within a
 * microsecond. Between equals the path that sorts first wins, so the order of the inputs never matters.
 * A copy in the command's own output may have been renamed by an earlier run. It gives way to the original then, and
 * always if the user did not name the output as an input, so that running a command again gives the same file.
 */
export function findCopies(index: SpanIndex, rows: RowData, sources: readonly InputSource[]): Uint8Array | undefined {
  if (index.repeats.length === 0) return undefined;
  const poorer = new Uint8Array(index.size);
  // By the first row of each distinct span; zero stands for that row itself, or for the end of the chain.
  const nextSpan = new Int32Array(index.size);
  const bestCopy = new Int32Array(index.size);
  const lastCopy = new Int32Array(index.size);

  const richness = (row: number) => (rows.likeness[row * 2 + 1] ?? 0) & ((1 << RICHNESS_BITS) - 1);
  const sourceOf = (row: number) => sources[index.fileOf(row)] as InputSource;
  const givesWay = (row: number, other: number) =>
    sourceOf(row).isOutput === true && (sourceOf(row).origin === "found" || !haveSameName(rows, row, other));
  const beats = (a: number, b: number) => {
    if (givesWay(a, b) || givesWay(b, a)) return givesWay(b, a);
    return richness(a) > richness(b) || (richness(a) === richness(b) && sourceOf(a).path < sourceOf(b).path);
  };
  const areCopies = (a: number, b: number) =>
    areAlike(rows, a, b) && (haveSameName(rows, a, b) || sourceOf(a).isOutput || sourceOf(b).isOutput);

  /** The earlier span that `row` is a copy of. If there is none, it joins the chain as a span of its own. */
  const originalOf = (row: number): number | undefined => {
    let span = index.firstWithId(row);
    for (let tried = 0; tried < MAX_COMPARISONS; tried++) {
      if (index.fileOf(lastCopy[span] || span) !== index.fileOf(row) && areCopies(span, row)) return span;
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

function haveSameName({ likeness }: RowData, a: number, b: number): boolean {
  return ((likeness[a * 2 + 1] ?? 0) ^ (likeness[b * 2 + 1] ?? 0)) >>> RICHNESS_BITS === 0;
}

function areAlike({ parents, starts, likeness }: RowData, a: number, b: number): boolean {
  const endsApart = ((likeness[a * 2] ?? 0) - (likeness[b * 2] ?? 0)) | 0;
  return (
    parents[a * 2] === parents[b * 2] &&
    parents[a * 2 + 1] === parents[b * 2 + 1] &&
    (Object.is(starts[a], starts[b]) || Math.abs((starts[a] ?? 0) - (starts[b] ?? 0)) <= 1) &&
    Math.abs(endsApart) <= END_STEPS_PER_MICRO
  );
}
