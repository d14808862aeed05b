import { STAMP, type TokenRule, tokenRule } from "#model";
import type { Draft } from "../span-draft.js";
import type { NamedConverter } from "./converter.js";
import { INPUT_TOKENS, OUTPUT_TOKENS, PROVIDER } from "./keys.js";

const CACHE_READ = "gen_ai.usage.cache_read.input_tokens";
const CACHE_WRITE = "gen_ai.usage.cache_creation.input_tokens";
const REASONING = "gen_ai.usage.reasoning.output_tokens";

const AG2_CACHE_READ = "gen_ai.usage.cache_read_input_tokens";
const AG2_CACHE_WRITE = "gen_ai.usage.cache_creation_input_tokens";
const AG2_REASONING = "gen_ai.usage.thinking_tokens";
const AG2_TOTAL = "ag2.usage.total_tokens";

function ruleOf(draft: Draft): TokenRule {
  return tokenRule(draft.text(PROVIDER));
}

function provesCacheLeftOut(draft: Draft, cached: number): boolean {
  return cached > draft.count(INPUT_TOKENS) && ruleOf(draft).cache !== "included";
}

/** Where nothing says whether the cache is counted, it is added only when the numbers show that it is not. */
export const cachedTokens: NamedConverter = {
  summary: "input tokens include the cache",
  up(draft) {
    const cached = draft.count(CACHE_READ) + draft.count(CACHE_WRITE);
    if (cached > 0 && draft.has(INPUT_TOKENS) && provesCacheLeftOut(draft, cached)) draft.add(INPUT_TOKENS, cached);
  },
};

function ag2Cache(draft: Draft): number {
  return draft.count(AG2_CACHE_READ) + draft.count(AG2_CACHE_WRITE);
}

function addAg2Cache(draft: Draft, amount: number): void {
  draft.add(INPUT_TOKENS, amount);
  if (draft.has(AG2_TOTAL)) draft.add(AG2_TOTAL, amount);
}

/** The conventions' keys beside AG2's mean that the totals were put right before, unless we wrote both as AG2's. */
function isCorrected(draft: Draft, ...keys: string[]): boolean {
  return keys.some((key) => draft.has(key)) && !draft.text(STAMP)?.includes("ag2-python");
}

function includeAg2Cache(draft: Draft): void {
  const cached = ag2Cache(draft);
  if (!(cached > 0) || isCorrected(draft, CACHE_READ, CACHE_WRITE)) return;
  if (ruleOf(draft).cache === "apart" || provesCacheLeftOut(draft, cached)) addAg2Cache(draft, cached);
  else if (!draft.has(PROVIDER)) draft.observe("unconverted", "input tokens of no known provider may lack the cache");
}

/** AG2 copies each provider's own totals. */
export const ag2TokenTotals: NamedConverter = {
  summary: "input tokens include the cache, and output tokens reasoning",
  up(draft) {
    includeAg2Cache(draft);
    const reasoning = draft.count(AG2_REASONING);
    if (reasoning > 0 && !isCorrected(draft, REASONING) && ruleOf(draft).reasoning === "apart") {
      draft.add(OUTPUT_TOKENS, reasoning);
    }
  },
  down(draft) {
    const cached = ag2Cache(draft);
    const reasoning = draft.count(AG2_REASONING);
    if (cached > 0 && cached <= draft.count(INPUT_TOKENS) && ruleOf(draft).cache === "apart") {
      addAg2Cache(draft, -cached);
    }
    if (reasoning > 0 && reasoning <= draft.count(OUTPUT_TOKENS) && ruleOf(draft).reasoning === "apart") {
      draft.add(OUTPUT_TOKENS, -reasoning);
    }
  },
};
