import { type Cost, isModelCall, isRun, sumOf, sumOfCosts, type Tokens, type TraceSpan, toolAround } from "#traces";
import { Durations } from "../stats/durations.js";
import { mayHaveSpentMore } from "../stats/groups.js";

export const MEASURES = [
  "model_calls",
  "tool_calls",
  "input_tokens",
  "output_tokens",
  "cost",
  "failures",
  "latency",
  "latency_p95",
] as const;
export type Measure = (typeof MEASURES)[number];

/** Counts and dollars are for each turn of the run, and latencies in milliseconds. `null` is unknown. */
export interface Measures extends Record<Measure, number | null> {
  /** For each turn, the spans that may have spent more than they show. */
  without_usage: number;
  unpriced: string[];
}

const isToolCall = (step: TraceSpan) => step.role === "tool" && !toolAround(step);

/** Adds up the steps of a run, or of one agent, tool or model in it. */
export class Measurer {
  #modelCalls = 0;
  #toolCalls = 0;
  #failures = 0;
  #withoutUsage = 0;
  #tokens: Tokens | undefined;
  #cost: Cost | undefined;
  readonly #durations = new Durations();

  addSpend(step: TraceSpan, cost: Cost | undefined): void {
    this.#tokens = sumOf(this.#tokens, step.counted);
    this.#cost = sumOfCosts(this.#cost, cost);
    if (mayHaveSpentMore(step)) this.#withoutUsage++;
  }

  addStep(step: TraceSpan, isTimed: boolean): void {
    if (step.repeatOf) return;
    if (isModelCall(step)) this.#modelCalls++;
    if (isToolCall(step)) this.#toolCalls++;
    if (step.failed && (isModelCall(step) || isToolCall(step) || isRun(step))) this.#failures++;
    if (isTimed && step.duration >= 0) this.#durations.add(step.duration);
  }

  measures(turns: number): Measures {
    const each = (total: number) => Number((total / turns).toPrecision(12));
    const spent = (total: number | undefined) =>
      total === undefined && this.#withoutUsage > 0 ? null : each(total ?? 0);
    const { usd, unpriced = [] } = this.#cost ?? {};
    const latency = this.#durations.percentilesInMs();
    return {
      model_calls: each(this.#modelCalls),
      tool_calls: each(this.#toolCalls),
      input_tokens: spent(this.#tokens?.input),
      output_tokens: spent(this.#tokens?.output),
      cost: usd === 0 && unpriced.length > 0 ? null : spent(usd),
      failures: each(this.#failures),
      latency: latency?.p50 ?? null,
      latency_p95: latency?.p95 ?? null,
      without_usage: each(this.#withoutUsage),
      unpriced,
    };
  }
}

/** Whether more may have been spent than a measure shows. */
export function isLowerBound({ without_usage, unpriced }: Measures, measure: Measure): boolean {
  if (measure === "cost") return without_usage > 0 || unpriced.length > 0;
  return measure.endsWith("_tokens") && without_usage > 0;
}
