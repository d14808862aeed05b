// Two instrumentations of one call need not share a trace, so this one question is asked of the whole input.
import type { SpanIndex } from "#records";
import type { RowChunk } from "../rows.js";
import { CLOCK_GRAIN, endOf, isRun, type PendingSpan, type TraceSpan } from "../span.js";
import { sumOf, type Tokens, tokensBeyond } from "../tokens.js";

/** Keeps the work short where a mock server gives thousands of calls at once one id, or a trace is very deep. */
const MAX_CANDIDATES = 256;
const MAX_ROWS = 2 ** 27;

interface Rows {
  index: SpanIndex;
  at(row: number): TraceSpan;
}

/** The model calls that overlap another with the same response id and no conflicting counts. */
export class SameResponses {
  readonly #rows: Rows;
  /** By row, the row of the span that is kept in its place, plus 1. */
  #keptFor: Int32Array | undefined;
  /** By the row of a kept span, what only its repeats report, such as cache counts. */
  readonly #extras = new Map<number, Tokens>();

  constructor(rows: Rows, chunks: readonly RowChunk[]) {
    const calls = callsById(chunks);
    this.#rows = rows;
    const { start } = rows.index;
    const idAt = (at: number) => Math.floor((calls[at] as number) / MAX_ROWS);
    for (let first = 0, end = 1; first < calls.length; first = end++) {
      while (idAt(end) === idAt(first)) end++;
      if (end - first === 1) continue;
      const alike = Array.from(calls.subarray(first, end), (call) => call % MAX_ROWS);
      this.#match(alike.sort((a, b) => (start[a] as number) - (start[b] as number)));
    }
  }

  /** Takes the calls of one trace, parents first, after each has been set against those inside it. */
  discount(calls: PendingSpan[]): void {
    if (!this.#keptFor) return;
    const covered = new Set<TraceSpan | undefined>();
    for (const call of calls) {
      const row = (this.#keptFor[call.row] as number) - 1;
      const kept = row < 0 ? undefined : this.#rows.at(row);
      call.counted = sumOf(call.counted, this.#extras.get(call.row));
      if (kept) [call.repeatOf, call.doubt] = [kept, undefined];
      if (!kept?.reported && !(call.repeatOf && covered.has(call.repeatOf))) continue;
      [call.counted, call.doubt] = [undefined, undefined];
      covered.add(call);
    }
  }

  #match(rows: number[]): void {
    let open: TraceSpan[][] = [];
    for (const row of rows) {
      const call = this.#rows.at(row);
      if (this.#rows.index.firstWithId(row) !== row) continue;
      const isOver = ([first]: TraceSpan[], at: number) =>
        !(endOf(first as TraceSpan) > call.start) || at < open.length - MAX_CANDIDATES;
      for (const group of open.filter(isOver)) this.#settle(group);
      open = open.filter((group, at) => !isOver(group, at));
      const group = open.findLast(([first]) => isSameCall(first as TraceSpan, call));
      if (group) group.push(call);
      else open.push([call]);
    }
    for (const group of open) this.#settle(group);
  }

  /** Keeps the span with usage, and of those the one in a turn, so that an agent is credited with its call. */
  #settle(group: TraceSpan[]): void {
    if (group.length === 1) return;
    const ranked = group.flatMap((call) => {
      const steps = this.#stepsAbove(call);
      // One inside another is settled within its trace.
      if (steps[0]?.role === call.role && steps[0].callId === call.callId) return [];
      return { call, rank: (call.reported ? 2 : 0) + Number(steps.some(isRun)) };
    });
    const [kept, ...repeats] = ranked.sort((a, b) => b.rank - a.rank).map(({ call }) => call);
    if (!kept) return;
    for (const { row, reported } of repeats) {
      this.#keptFor ??= new Int32Array(this.#rows.index.size);
      this.#keptFor[row] = kept.row + 1;
      const known = this.#extras.get(kept.row);
      const extra = reported && tokensBeyond(reported, sumOf(kept.reported, known) as Tokens);
      if (extra && Object.values(extra).some(Boolean)) this.#extras.set(kept.row, sumOf(known, extra) as Tokens);
    }
  }

  /** As far as its turn. */
  #stepsAbove({ row }: TraceSpan): TraceSpan[] {
    const steps: TraceSpan[] = [];
    for (let depth = 0, above = this.#rows.index.parentOf(row); above >= 0 && depth < MAX_CANDIDATES; depth++) {
      const span = this.#rows.at(above);
      if (span.isStep) steps.push(span);
      if (isRun(span)) break;
      above = this.#rows.index.parentOf(above);
    }
    return steps;
  }
}

/** Each model call with an id, as some bits of the id, times `MAX_ROWS`, plus its row. Sorting brings like ids together. */
function callsById(chunks: readonly RowChunk[]): Float64Array {
  const calls = new Float64Array(chunks.reduce((sum, chunk) => sum + chunk.calls.length / 2, 0));
  let [firstRow, filled] = [0, 0];
  for (const chunk of chunks) {
    for (let at = 0; at < chunk.calls.length; at += 2) {
      calls[filled++] = ((chunk.calls[at + 1] as number) >>> 6) * MAX_ROWS + firstRow + (chunk.calls[at] as number);
    }
    firstRow += chunk.offsets.length;
  }
  return calls.sort();
}

function isSameCall(first: TraceSpan, second: TraceSpan): boolean {
  const overlap = Math.min(endOf(first), endOf(second)) - second.start;
  // Calls that follow each other can seem to overlap by the clock's grain, but two libraries' spans of one call nearly coincide.
  const shorter =
    first.library === second.library ? Number.POSITIVE_INFINITY : Math.min(first.duration, second.duration);
  return (
    first.callId === second.callId &&
    first.role === second.role &&
    overlap > Math.min(CLOCK_GRAIN, shorter / 2) &&
    !conflict(first.reported, second.reported)
  );
}

/** A count of 0 says nothing, and either span may have left out the cache or the reasoning. */
function conflict(a: Tokens | undefined, b: Tokens | undefined): boolean {
  if (!a || !b) return false;
  const differ = (x: number, y: number, ...parts: number[]) =>
    x > 0 && y > 0 && ![0, ...parts].includes(Math.abs(x - y));
  return (
    differ(a.input, b.input, a.cacheRead + a.cacheWrite, b.cacheRead + b.cacheWrite) ||
    differ(a.output, b.output, a.reasoning, b.reasoning)
  );
}
