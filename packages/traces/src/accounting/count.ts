import { type Draft, isModelCall } from "../span.js";
import { discountEchoes, discountTwins, discountWrappers, markRepeatedTools } from "./calls.js";
import { countRemainders, discountRollUps, discountStrays } from "./sums.js";

/**
 * Sets `counted`, `doubt` and `repeat` on the steps of one trace, so that each token is counted once, on the innermost
 * span that reports it. Each way in which emitters repeat usage is undone in turn.
 */
export function countTokens(spans: Draft[]): void {
  const steps = spans.filter(({ isStep }) => isStep);
  if (steps.length === 0) return;
  const calls = steps.filter(isModelCall);
  for (const step of steps) step.counted = step.reported;
  for (const call of calls) if (!call.reported) call.doubt = "call-without-usage";
  if (calls.some(({ above, role }) => above?.role === role)) discountWrappers(calls);
  if (calls.length > 1) discountTwins(calls);
  markRepeatedTools(steps.filter(({ role, callId }) => role === "tool" && callId));
  if (steps.some(({ role }) => role === "usage_copy")) discountEchoes(steps, calls);
  if (steps.some(({ role }) => role === "roll_up")) discountRollUps(steps);
  countRemainders(steps);
  if (steps.some(({ doubt }) => doubt === "unmatched-roll-up")) discountStrays(steps);
}
