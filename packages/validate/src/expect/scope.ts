import {
  type Cost,
  isModelCall,
  isRun,
  type Pricer,
  sumOf,
  sumOfCosts,
  type Tokens,
  type TraceSpan,
  toolAround,
} from "#traces";
import { isSelected, traceIdOf } from "./labels.js";
import { Trail } from "./trail.js";

/** Enough of a span to order it and point at it. A span itself would keep its whole trace in memory. */
export interface Occurrence {
  row: number;
  start: number;
  end: number;
  traceId: string | undefined;
  /** The steps around it. */
  trail: Trail;
}

export const inOrderOfStart = (a: Occurrence, b: Occurrence): number => a.start - b.start || a.row - b.row;

/** What one scope spent. `unknown` says why that may be too little, and `isDoubtful` that it only might be. */
export interface ScopeSpend {
  tokens?: Tokens;
  cost?: Cost;
  unknown?: boolean;
  isDoubtful?: boolean;
}

/** One run, trace, turn or conversation, summed up as its spans come. */
export class Scope {
  /** Such as `the turn of "triage"`. Absent for the run and for a trace. */
  readonly name: string | undefined;
  /** Its first span. For the run, that of the trace with most tokens. */
  first: Occurrence;
  /** By selector. */
  readonly counts: number[];
  /** By selector: all of them for the steps of an order, and else the first. */
  readonly selected: Occurrence[][];
  readonly spend: ScopeSpend = {};
  start = Number.POSITIVE_INFINITY;
  end = Number.NEGATIVE_INFINITY;
  readonly #keepsAll: boolean[];
  #trail = new Trail();
  #isTrailKept = false;
  #mostTokens = 0;

  /** `keepsAll` has an item for each selector. */
  constructor(first: TraceSpan, name: string | undefined, keepsAll: boolean[]) {
    this.name = name;
    this.first = this.#occurrenceOf(first);
    this.#keepsAll = keepsAll;
    this.counts = keepsAll.map(() => 0);
    this.selected = keepsAll.map(() => []);
  }

  /** Counts a whole trace with a trail of its own, since the traces of a run have nothing to do with each other. */
  addApart(spans: readonly TraceSpan[], add: (span: TraceSpan) => void): void {
    const tokens = () => (this.spend.tokens?.input ?? 0) + (this.spend.tokens?.output ?? 0);
    const before = tokens();
    for (const span of spans) add(span);
    if (tokens() - before > this.#mostTokens) {
      this.#mostTokens = tokens() - before;
      this.first = this.#occurrenceOf(spans[0] as TraceSpan);
    }
    if (this.#isTrailKept) this.#trail.finish();
    this.#trail = new Trail();
    this.#isTrailKept = false;
  }

  /** Counts a span among the scope's steps. */
  addStep(span: TraceSpan): void {
    if (span.isCopy) return;
    const original = span.repeatOf ?? toolAround(span);
    let isShown = isModelCall(span) || isRun(span) || span.role === "tool";
    for (const [selector, found] of this.selected.entries()) {
      if (!isSelected(span, selector) || (original && isSelected(original, selector))) continue;
      (this.counts[selector] as number)++;
      if (this.#keepsAll[selector] || found.length === 0) found.push(this.#occurrenceOf(span));
      isShown = true;
    }
    if (isShown && !original && traceIdOf(span) !== undefined) this.#trail.add(span);
  }

  /** Counts a span's time and tokens. */
  addSpend(span: TraceSpan, price: Pricer | undefined): void {
    const { start, duration, counted, doubt, failed } = span;
    if (start < this.start) this.start = start;
    if (start + duration > this.end) this.end = start + duration;
    if (counted) this.include({ tokens: counted, cost: price?.(span) });
    // A call that failed, and a turn that made none, have most likely spent nothing.
    if (doubt && doubt !== "unmatched-roll-up")
      this.include(failed || isRun(span) ? { isDoubtful: true } : { unknown: true });
  }

  include({ tokens, cost, unknown, isDoubtful }: ScopeSpend): void {
    const { spend } = this;
    spend.tokens = sumOf(spend.tokens, tokens);
    spend.cost = sumOfCosts(spend.cost, cost);
    spend.unknown ||= unknown;
    spend.isDoubtful ||= isDoubtful;
  }

  #occurrenceOf(span: TraceSpan): Occurrence {
    const { row, start, duration } = span;
    this.#isTrailKept = true;
    return { row, start, end: start + duration, traceId: traceIdOf(span), trail: this.#trail };
  }
}
