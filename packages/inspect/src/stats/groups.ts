import { type Cost, isRun, type Pricer, sumOf, sumOfCosts, type Tokens, type TraceSpan } from "#traces";
import { Durations, type Percentiles } from "./durations.js";

export interface Group {
  /** Its value for each dimension; `null` for spans that have none. */
  key: Record<string, string | null>;
  /** In the default grouping, the plain name of what its type's spans are, such as `model call`. */
  role?: string;
  spans: number;
  failedSpans: number;
  /** Where groups are timed by their turns: those turns, and the ones that failed. */
  turns?: number;
  failedTurns?: number;
  /** Of its turns where it has that figure, and else of its spans. */
  errorRate: number;
  /** Nearest-rank percentiles, or `null` where it has no span to take them from. */
  durationMs: Percentiles | null;
  /** Of its streamed model calls. */
  firstChunkMs: Percentiles | null;
  /** `null` where none of its spans is credited with any. */
  tokens: Tokens | null;
  /** Its spans that may have spent more than they show. */
  spansWithoutUsage: number;
  cost: Cost;
}

interface Sums extends Pick<Group, "spans" | "failedSpans" | "spansWithoutUsage"> {
  values: TraceSpan["labels"];
  timed: number;
  failedTimed: number;
  lastWorkflow?: TraceSpan;
  durations: Durations;
  firstChunks?: Durations;
  tokens?: Tokens;
  cost?: Cost;
}

export const NO_COST: Cost = { usd: 0, unpriced: [] };

export const mayHaveSpentMore = ({ doubt }: TraceSpan): boolean => doubt !== undefined && doubt !== "unmatched-roll-up";

/** Sums spans by their values for some dimensions. */
export class Groups {
  readonly #by: string[];
  readonly #isTimed: (span: TraceSpan) => boolean;
  readonly #price: Pricer | undefined;
  readonly #sums = new Map<string | undefined, Sums>();
  /** Until there is such a span, as in a hub's mirror, every span is timed. */
  #sawTimed = false;

  constructor(by: string[], isTimed: (span: TraceSpan) => boolean = () => true, price?: Pricer) {
    this.#by = by;
    this.#isTimed = isTimed;
    this.#price = price;
  }

  /** Its spend may go to another group than the span does, as a sub-agent's goes to the tool that ran it. */
  add(span: TraceSpan, values: TraceSpan["labels"], spendValues = values): void {
    const { failed, duration, firstChunk, counted } = span;
    const isTimed = this.#isTimed(span);
    if (isTimed && !this.#sawTimed) for (const sums of this.#sums.values()) sums.durations = new Durations();
    this.#sawTimed ||= isTimed;
    const sums = this.#sumsOf(values);
    sums.spans++;
    if (failed) sums.failedSpans++;
    // An entry point that is named after the agent that it starts, as ADK's is, makes one turn with it.
    const isStarted =
      span.role === "turn" && span.turn && span.turn === sums.lastWorkflow && span.turn.subject === span.subject;
    if (span.role === "workflow" && span.subject !== undefined) sums.lastWorkflow = span;
    if (isTimed && !span.repeatOf && !isStarted) {
      sums.timed++;
      if (failed) sums.failedTimed++;
    }
    if ((isTimed || !this.#sawTimed) && duration >= 0) sums.durations.add(duration);
    if (firstChunk !== undefined && span.repeatOf?.firstChunk === undefined) {
      sums.firstChunks ??= new Durations();
      sums.firstChunks.add(firstChunk);
    }
    if (mayHaveSpentMore(span)) this.#sumsOf(spendValues).spansWithoutUsage++;
    if (!counted) return;
    const spender = spendValues === values ? sums : this.#sumsOf(spendValues);
    spender.tokens = sumOf(spender.tokens, counted);
    spender.cost = sumOfCosts(spender.cost, this.#price?.(span));
  }

  /** The largest first. */
  list(): Group[] {
    const named = Array.from(this.#sums.values(), (sums) => ({ group: this.#toGroup(sums), name: sums.values.join() }));
    return named.sort((a, b) => b.group.spans - a.group.spans || (a.name < b.name ? -1 : 1)).map(({ group }) => group);
  }

  #toGroup(sums: Sums): Group {
    const { values, spans, failedSpans, timed, failedTimed } = sums;
    const isByTurn = this.#isTimed === isRun && this.#sawTimed;
    return {
      key: Object.fromEntries(this.#by.map((name, at) => [name, values[at] ?? null])),
      spans,
      failedSpans,
      ...(isByTurn && { turns: timed, failedTurns: failedTimed }),
      errorRate: isByTurn && timed > 0 ? failedTimed / timed : failedSpans / Math.max(1, spans),
      durationMs: sums.durations.percentilesInMs(),
      firstChunkMs: sums.firstChunks?.percentilesInMs() ?? null,
      tokens: sums.tokens ?? null,
      spansWithoutUsage: sums.spansWithoutUsage,
      cost: sums.cost ?? NO_COST,
    };
  }

  #sumsOf(values: TraceSpan["labels"]): Sums {
    const id = values.length === 1 ? values[0] : JSON.stringify(values);
    let sums = this.#sums.get(id);
    if (!sums) {
      sums = {
        values,
        spans: 0,
        failedSpans: 0,
        spansWithoutUsage: 0,
        timed: 0,
        failedTimed: 0,
        durations: new Durations(),
      };
      this.#sums.set(id, sums);
    }
    return sums;
  }
}
