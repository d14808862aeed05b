import { isModelCall, type PendingSpan, type TraceSpan } from "../span.js";
import { discountEchoes, discountWrappers } from "./calls.js";
import { discountTwins, markRepeatedTools, markRepeatedTurns } from "./repeats.js";
import type { SameResponses } from "./same-response.js";
import { countRemainders, discountRollUps, discountStrays } from "./sums.js";

/** What the accounting of one trace needs to know of the others. */
export interface WholeInput {
  sameResponses: SameResponses;
  keepsRunningTotal(turn: TraceSpan): boolean;
}

/**
 * Sets `counted`, `doubt` and `repeatOf` on the steps of one trace, so that each token is counted once, on the innermost
 * span that reports it. Each way in which emitters repeat usage is undone in turn.
 */
export function countTokens(spans: PendingSpan[], input: WholeInput): void {
  const steps = spans.filter(({ isStep }) => isStep);
  if (steps.length === 0) return;
  const calls = steps.filter(isModelCall);
  for (const step of steps) step.counted = step.reported;
  for (const call of calls) if (!call.reported) call.doubt = "call-without-usage";
  if (calls.some(({ above, role }) => above?.role === role)) discountWrappers(calls);
  input.sameResponses.discount(calls);
  if (calls.some(({ library }) => library !== calls[0]?.library)) discountTwins(calls);
  const tools = steps.filter(({ role, callId }) => role === "tool" && callId);
  if (tools.length > 1) markRepeatedTools(tools);
  markRepeatedTurns(steps);
  if (steps.some(({ role }) => role === "usage_copy")) discountEchoes(steps, calls);
  if (steps.some(({ role }) => role === "roll_up")) discountRollUps(steps);
  countRemainders(steps, input.keepsRunningTotal);
  if (steps.some(({ doubt }) => doubt === "unmatched-roll-up")) discountStrays(steps);
}
