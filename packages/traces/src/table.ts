import { lazy, memoize } from "#common";
import { ABSENT, lastAtMost, type SpanIndex } from "#records";
import { countTokens, type WholeInput } from "./accounting/count.js";
import { agentOf, findRunningTotals } from "./accounting/running-totals.js";
import { SameResponses } from "./accounting/same-response.js";
import { type LogChunk, LoggedUsage } from "./logs.js";
import { type RowChunk, RowReader } from "./rows.js";
import { isRun, type PendingSpan, type TraceSpan } from "./span.js";

const UNPLACED = -1;
const CLIMBING = -2;

/** Every span of an input, packed. Only one trace at a time is held as objects, and nothing recurses, as one may be very deep. */
export class TraceTable {
  readonly index: SpanIndex;
  readonly logged: LoggedUsage;
  readonly #chunks: readonly RowChunk[];
  readonly #firstRows: number[] = [];
  readonly #repeats: Set<number>;
  readonly #sameResponses: SameResponses;
  /** Takes a pass over every trace, so it is asked only once some turn exceeds its calls. */
  readonly #runningTotals = lazy(() => findRunningTotals(this.#traces(() => false)));

  /** The chunks hold the index's rows, in order. */
  constructor(index: SpanIndex, chunks: readonly RowChunk[], logs: readonly LogChunk[] = []) {
    this.index = index;
    // Equal texts that are also one string are quick to compare.
    const shared = memoize((text: string) => text);
    this.#chunks = chunks.map((chunk) => ({ ...chunk, texts: chunk.texts.map((text) => text && shared(text)) }));
    let rows = 0;
    for (const { offsets } of chunks) {
      this.#firstRows.push(rows);
      rows += offsets.length;
    }
    this.#repeats = new Set(index.repeats);
    this.logged = new LoggedUsage(logs, (keys, offset) => {
      const row = index.find(keys, offset);
      return row === ABSENT ? undefined : this.#read(row);
    });
    this.#sameResponses = new SameResponses(this, chunks);
  }

  /** One span on its own, with nothing that depends on others. */
  at(row: number): TraceSpan {
    const span = this.#read(row);
    this.logged.fill(span);
    return span;
  }

  #read(row: number): PendingSpan {
    const chunk = lastAtMost(this.#firstRows, row);
    const reader = new RowReader(this.#chunks[chunk] as RowChunk, row - (this.#firstRows[chunk] as number));
    return reader.span(row, this.index.start[row] as number);
  }

  /** Each trace that has a wanted row, parents first, with each call and token counted once. */
  traces(wanted?: (row: number) => boolean): Generator<readonly TraceSpan[]> {
    return this.#traces((turn) => this.#runningTotals().has(agentOf(turn)), wanted);
  }

  *#traces(keepsRunningTotal: WholeInput["keepsRunningTotal"], wanted?: (row: number) => boolean) {
    const input = { sameResponses: this.#sameResponses, keepsRunningTotal };
    for (const rows of this.index.rowsByTrace()) {
      if (wanted && !rows.some(wanted)) continue;
      const spans = parentsFirst(this.#linked(rows));
      countTokens(spans, input);
      yield spans;
    }
  }

  #linked(rows: number[]): PendingSpan[] {
    const spans = rows.map((row): PendingSpan => this.at(row));
    for (const span of spans) {
      const parent = this.index.parentOf(span.row);
      if (parent >= 0) span.parent = spans[lastAtMost(rows, parent)];
      span.isOrphan = parent === ABSENT;
      span.repeatsId = this.#repeats.size > 0 && this.#repeats.has(span.row);
      span.isCopy = span.repeatsId && span.start === this.index.start[this.index.firstWithId(span.row)];
      span.isStep &&= !span.isCopy;
    }
    return spans;
  }
}

function parentsFirst(spans: PendingSpan[]): PendingSpan[] {
  const placed: PendingSpan[] = [];
  const path: PendingSpan[] = [];
  for (const first of spans) {
    for (let span: PendingSpan | undefined = first; span?.position === UNPLACED; span = span.parent) {
      span.position = CLIMBING;
      path.push(span);
      if (span.parent?.position !== CLIMBING) continue;
      for (const member of path.slice(path.indexOf(span.parent))) member.inCycle = true;
      span.parent = undefined;
    }
    for (let span = path.pop(); span; span = path.pop()) {
      const { parent } = span;
      span.position = placed.push(span) - 1;
      span.above = parent?.isStep ? parent : parent?.above;
      span.turn = parent && isRun(parent) ? parent : parent?.turn;
    }
  }
  return placed;
}
