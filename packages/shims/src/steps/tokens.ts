import { memoize } from "#common";
import { byWord, findQualified, reconcileTokens, STAMP, type StepOf, type TokenRule } from "#model";
import type { SpanDraft } from "../span-draft.js";
import type { SpanEdit, StepContext } from "./step.js";

export function tokensEdit(step: StepOf<"tokens">, { direction }: StepContext): SpanEdit {
  const { keys, asProvider, dialect } = step;
  const providers = byWord(step.providers);
  const ruleOf = memoize((provider: string): TokenRule => findQualified(providers, provider) ?? {});
  const count = (draft: SpanDraft, key?: string) =>
    key !== undefined && draft.has(key) ? draft.count(key) : undefined;
  // A stamp that names the dialect vouches that the counts are its own, whatever stands beside them.
  const wasPutRight = (draft: SpanDraft, twins: string[]) =>
    twins.some((key) => draft.has(key)) && !(dialect && draft.text(STAMP)?.includes(dialect));
  const add = (draft: SpanDraft, key: string, amount: number, description: string) => {
    if (!amount || (!asProvider && !draft.has(key))) return;
    draft.add(key, amount);
    if (key === keys.input && keys.sum && draft.has(keys.sum)) draft.add(keys.sum, amount);
    draft.observe("changed", amount > 0 ? description : `undone: ${description}`);
  };

  return (draft) => {
    const cached = keys.cache.reduce((sum, key) => sum + draft.count(key), 0);
    const [reasoning, total] = [count(draft, keys.reasoning), count(draft, keys.total)];
    if (!cached && !reasoning && !total) return;
    const [input, output] = [count(draft, keys.input), count(draft, keys.output)];
    const own = ruleOf(draft.text(keys.provider) ?? "");
    let toInput = own.cache === "apart" && cached <= (input ?? 0) ? -cached : 0;
    let toOutput = own.reasoning === "apart" && reasoning && reasoning <= (output ?? 0) ? -reasoning : 0;
    if (direction === "up") {
      const counts = {
        input,
        output,
        total,
        cacheRead: wasPutRight(draft, keys.twins.cache) ? 0 : cached,
        reasoning: wasPutRight(draft, keys.twins.reasoning) ? 0 : reasoning,
      };
      const whole = reconcileTokens(counts, asProvider ? own : withoutApart(own));
      toInput = (whole.input ?? 0) - (input ?? 0);
      toOutput = (whole.output ?? 0) - (output ?? 0);
      if (asProvider && counts.cacheRead > 0 && !toInput && !total && !draft.has(keys.provider)) {
        draft.observe("unconverted", "input tokens of no known provider may lack the cache");
      }
    } else if (!asProvider) return;
    add(draft, keys.input, toInput, "input tokens include the cache");
    add(draft, keys.output, toOutput, "output tokens include reasoning");
  };
}

/** An emitter may have added what its provider leaves out, but it takes out nothing that is included. */
function withoutApart({ cache, reasoning }: TokenRule): TokenRule {
  return { cache: cache === "apart" ? undefined : cache, reasoning: reasoning === "apart" ? undefined : reasoning };
}
