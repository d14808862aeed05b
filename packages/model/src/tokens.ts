/** Whether a count has one of its parts in it. */
export type Counting = "included" | "apart";

/** How a provider counts the cache within input tokens, and reasoning within output tokens, where that is known. */
export interface TokenRule {
  cache?: Counting | undefined;
  reasoning?: Counting | undefined;
}

export interface TokenCounts {
  input?: number | undefined;
  output?: number | undefined;
  cacheRead?: number | undefined;
  cacheWrite?: number | undefined;
  reasoning?: number | undefined;
  total?: number | undefined;
}

/**
 * The counts as the conventions mean them: input with the cache in it, and output with reasoning. A total that the
 * parts add up to settles what was left out. Otherwise the rule decides, and without one a part is added only if it
 * exceeds its whole.
 */
export function reconcileTokens(counts: TokenCounts, rule: TokenRule = {}): TokenCounts {
  const { input = 0, output = 0, cacheRead = 0, cacheWrite = 0, total } = counts;
  const cached = cacheRead + cacheWrite;
  const isWhole = total !== undefined && counts.input !== undefined && counts.output !== undefined;
  const gap = isWhole ? total - input - output : Number.NaN;
  // Some clients drop the count of reasoning, which then shows only in the total.
  const unlisted = rule.reasoning === "apart" && gap > 0 && gap !== cached ? gap : 0;
  const reasoning = counts.reasoning ?? unlisted;

  const cacheAmounts = amountsLeftOut(cached, input, rule.cache);
  const reasoningAmounts = amountsLeftOut(reasoning, output, rule.reasoning);
  const fitting = cacheAmounts.find((amount) => reasoningAmounts.includes(gap - amount));
  const toInput = fitting ?? cacheAmounts[0];
  const toOutput = fitting === undefined ? reasoningAmounts[0] : gap - fitting;
  const whole = { ...counts };
  if (toInput > 0) whole.input = input + toInput;
  if (toOutput > 0) Object.assign(whole, { output: output + toOutput, reasoning });
  return whole;
}

/** How much of a part its whole may lack, the likelier first. */
function amountsLeftOut(part: number, whole: number, counting: Counting | undefined): [number, ...number[]] {
  if (counting === "included") return [0, part];
  if (part > whole) return [part];
  return counting === "apart" ? [part, 0] : [0, part];
}
