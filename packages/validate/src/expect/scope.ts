import { type Cost, isModelCall, isRun, type Pricer, sumOf, sumOfCosts, type Tokens, type TraceSpan } from "#traces";
import { profileOf } from "../relations/facts.js";
import { isSelected, traceIdOf } from "./labels.js";

const STEPS_SHOWN = 30;

/** Enough of a span to order it and point at it. A span itself would keep its whole trace in memory. */
export interface Occurrence {
  row: number;
  start: number;
  end: number;
  traceId: string | undefined;
  /** Only names that stripping keeps. */
  description: string;
}

export const inOrderOfStart = (a: Occurrence, b: Occurrence): number => a.start - b.start || a.row - b.row;

/** What one scope spent. `unknown` says why that may be too little, and `isDoubtful` that it only might be. */
export interface Spend {
  tokens?: Tokens;
  cost?: Cost;
  unknown?: boolean;
  isDoubtful?: boolean;
}

/** One run, trace, turn or conversation, summed up as its spans come. */
export class Scope {
  /** Such as `the turn of "triage"`. Absent for the run and for a trace. */
  readonly name: string | undefined;
  readonly first: Occurrence;
  /** By selector. */
  readonly counts: number[];
  /** By selector: all of them for the steps of an order, and else the first. */
  readonly selected: Occurrence[][];
  readonly spend: Spend = {};
  start = Number.POSITIVE_INFINITY;
  end = Number.NEGATIVE_INFINITY;
  readonly #keepsAll: boolean[];
  readonly #steps: Occurrence[] = [];
  #stepCount = 0;

  /** `keepsAll` has an item for each selector. */
  constructor(first: TraceSpan, name: string | undefined, keepsAll: boolean[]) {
    this.name = name;
    this.first = occurrenceOf(first);
    this.#keepsAll = keepsAll;
    this.counts = keepsAll.map(() => 0);
    this.selected = keepsAll.map(() => []);
  }

  /** Counts a span among the scope's steps. */
  addStep(span: TraceSpan): void {
    if (span.isCopy) return;
    const original = span.repeatOf ?? toolAround(span);
    let isShown = isModelCall(span) || isRun(span) || span.role === "tool";
    for (const [selector, found] of this.selected.entries()) {
      if (!isSelected(span, selector) || (original && isSelected(original, selector))) continue;
      (this.counts[selector] as number)++;
      if (this.#keepsAll[selector] || found.length === 0) found.push(occurrenceOf(span));
      isShown = true;
    }
    if (!isShown || original) return;
    this.#stepCount++;
    const last = this.#steps[STEPS_SHOWN - 1];
    if (last && last.start <= span.start) return;
    this.#steps.push(occurrenceOf(span));
    if (this.#steps.length >= STEPS_SHOWN) this.#steps.sort(inOrderOfStart).length = STEPS_SHOWN;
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

  include({ tokens, cost, unknown, isDoubtful }: Spend): void {
    const { spend } = this;
    spend.tokens = sumOf(spend.tokens, tokens);
    spend.cost = sumOfCosts(spend.cost, cost);
    spend.unknown ||= unknown;
    spend.isDoubtful ||= isDoubtful;
  }

  describeSteps(): string {
    const runs: [description: string, times: number][] = [];
    for (const { description } of this.#steps.sort(inOrderOfStart)) {
      const last = runs.at(-1);
      if (last?.[0] === description) last[1]++;
      else runs.push([description, 1]);
    }
    const shown = runs.map(([description, times]) => (times > 1 ? `${description} ×${times}` : description));
    if (this.#stepCount > this.#steps.length) shown.push(`${this.#stepCount - this.#steps.length} more`);
    return shown.join(" → ") || "none";
  }
}

/** An MCP client's span inside that of the tool which it carries out. */
function toolAround({ role, subject, above }: TraceSpan): TraceSpan | undefined {
  return role === "tool" && above?.role === "tool" && above.subject === subject ? above : undefined;
}

export function occurrenceOf(span: TraceSpan): Occurrence {
  const { row, start, duration, role, subject, requestModel, responseModel, failed } = span;
  const sort = role === "other" ? profileOf(span).lineage[0] : role.replace("_", " ");
  const words = [sort, isModelCall(span) ? (requestModel ?? responseModel) : subject, failed && "(failed)"];
  return {
    row,
    start,
    end: start + duration,
    traceId: traceIdOf(span),
    description: words.filter(Boolean).join(" ").slice(0, 120),
  };
}
