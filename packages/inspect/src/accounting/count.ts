import type { Step } from "../table/steps.js";
import type { Table } from "../table/table.js";
import { discountEchoes, discountTwins, discountWrappers } from "./calls.js";
import { countRemainders, discountRollUps, discountStrays } from "./sums.js";

/**
 * Sets `counted` and `doubt` on the steps of one trace, so that each token is counted once, on the innermost span
 * that reports it. Each way in which emitters repeat usage is undone in turn.
 */
export function countTokens(steps: Step[], table: Table): void {
  const calls = steps.filter(({ role }) => role === "model_call");
  for (const call of calls) if (!call.reported) call.doubt = "call-without-usage";
  if (calls.some(({ parent }) => parent?.role === "model_call")) discountWrappers(calls);
  if (calls.some(({ subject }) => subject !== calls[0]?.subject)) discountTwins(calls, table);
  if (steps.some(({ role }) => role === "usage_copy")) discountEchoes(steps, calls);
  if (steps.some(({ role }) => role === "roll_up")) discountRollUps(steps);
  countRemainders(steps);
  if (steps.some(({ doubt }) => doubt === "unmatched-roll-up")) discountStrays(steps, table);
}
