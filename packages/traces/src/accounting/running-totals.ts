import { isModelCall, isRun, type TraceSpan } from "../span.js";
import { hasTokens, sameSpend, sumOf, type Tokens, tokensBeyond } from "../tokens.js";

/** Bounds memory. An agent that keeps a running total shows it within a few turns. */
const MAX_REMEMBERED = 100_000;

export const agentOf = ({ library, subject }: TraceSpan): string => JSON.stringify([library, subject]);

/**
 * The agents whose turns report all that they have spent since they were made. Such a turn exceeds its own calls by
 * exactly what an earlier turn of the agent reported, which is usually in another trace.
 */
export function findRunningTotals(traces: Iterable<readonly TraceSpan[]>): Set<string> {
  const agents = new Set<string>();
  // By agent and counts, the start of a turn that reported them, and of one that exceeded its calls by them.
  const totals = new Map<string, number>();
  const excesses = new Map<string, number>();
  for (const spans of traces) {
    if (totals.size > MAX_REMEMBERED) for (const seen of [totals, excesses]) seen.clear();
    for (const [turn, spends] of spendsOfTurns(spans)) {
      const { reported, start } = turn as TraceSpan & { reported: Tokens };
      const agent = agentOf(turn);
      const keyOf = ({ input, output }: Tokens) => `${agent} ${input} ${output}`;
      if ((excesses.get(keyOf(reported)) ?? start) > start) agents.add(agent);
      totals.set(keyOf(reported), Math.min(start, totals.get(keyOf(reported)) ?? start));
      for (const excess of spends.map((spend) => tokensBeyond(reported, spend)).filter(hasTokens)) {
        if ((totals.get(keyOf(excess)) ?? start) < start) agents.add(agent);
        excesses.set(keyOf(excess), Math.max(start, excesses.get(keyOf(excess)) ?? start));
      }
    }
  }
  return agents;
}

/** What each turn with usage may have meant by its own spend: its calls alone, or with its sub-agents'. */
function spendsOfTurns(spans: readonly TraceSpan[]): [TraceSpan, Tokens[]][] {
  const own = new Map<TraceSpan | undefined, Tokens | undefined>();
  const all = new Map<TraceSpan | undefined, Tokens | undefined>();
  const unsure = new Set<TraceSpan | undefined>();
  for (const span of spans.toReversed()) {
    const { turn, counted, doubt } = span;
    const spent = isModelCall(span) ? counted : undefined;
    if (spent) own.set(turn, sumOf(own.get(turn), spent));
    all.set(turn, sumOf(all.get(turn), spent ?? all.get(span)));
    if (doubt && isModelCall(span)) unsure.add(turn);
  }
  return spans
    .filter((span) => isRun(span) && span.isStep && span.reported)
    .map((turn) => {
      // An excess is no sign of a running total where the spans below account for it, or may do.
      const isExplained =
        unsure.has(turn) || !all.get(turn) || sameSpend(turn.reported as Tokens, all.get(turn) as Tokens);
      return [turn, isExplained ? [] : [own.get(turn) ?? [], all.get(turn) ?? []].flat()];
    });
}
