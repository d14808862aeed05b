import type { ModelPrice } from "@pydantic/genai-prices";
import { memoize } from "#common";
import { isModelCall, type TraceSpan } from "../span.js";
import { hasTokens, type Tokens } from "../tokens.js";
import { bundledPrice } from "./bundled-prices.js";
import { type Prices, parsePrices } from "./own-prices.js";

export interface Cost {
  /** US dollars. A lower bound while any model is unpriced. */
  usd: number;
  /** The models whose tokens have no price, sorted. */
  unpriced: string[];
}

/** What the tokens that a span is credited with cost, if it has any. */
export type Pricer = (span: TraceSpan) => Cost | undefined;

const NO_MODEL = "(no model)";

export function createPricer(prices: Prices = {}): Pricer {
  const own = parsePrices(prices);
  const ownPrice = memoize((model: string | undefined) => own.get(model?.toLowerCase() ?? NO_MODEL) ?? null);
  const listed = memoize((provider: string | undefined) =>
    memoize((serviceTier: string | undefined) =>
      memoize((model: string | undefined) => (model ? bundledPrice(provider, model, serviceTier) : null)),
    ),
  );
  return (span) => {
    const { counted, provider, requestModel, responseModel, start } = span;
    if (!counted || !hasTokens(counted)) return undefined;
    const listPrice = listed(provider)(span.serviceTier ?? span.repeatOf?.serviceTier);
    // The model that answered is the one that is billed.
    const price =
      ownPrice(responseModel) ??
      ownPrice(requestModel) ??
      (listPrice(responseModel) ?? listPrice(requestModel))?.(start);
    const usd = price ? costAt(price, counted, isModelCall(span) || span.role === "usage") : Number.NaN;
    return Number.isNaN(usd)
      ? { usd: 0, unpriced: [requestModel ?? responseModel ?? NO_MODEL] }
      : { usd, unpriced: [] };
  };
}

/** `NaN` if some of the tokens have no rate. A sum over several calls gets the lowest tier, since its calls' sizes are unknown. */
function costAt(price: ModelPrice, tokens: Tokens, isOneCall: boolean): number {
  const { input, output, cacheRead, cacheWrite, reasoning } = tokens;
  const part = (count: number, rate: ModelPrice[string]) => {
    if (count <= 0) return 0;
    if (typeof rate !== "object") return count * (rate ?? Number.NaN);
    // A tier is chosen by the size of the prompt, and then holds for every token of the call.
    return count * (rate.tiers.findLast(({ start }) => isOneCall && input > start)?.price ?? rate.base);
  };
  const millionths =
    part(input - cacheRead - cacheWrite, price.input_mtok) +
    part(cacheRead, price.cache_read_mtok ?? price.input_mtok) +
    part(cacheWrite, price.cache_write_mtok ?? price.input_mtok) +
    part(output - reasoning, price.output_mtok) +
    part(reasoning, price.output_reasoning_mtok ?? price.output_mtok) +
    part(isOneCall && price.requests_kcount ? 1000 : 0, price.requests_kcount);
  return millionths / 1e6;
}

/** Unknown only where both are. Rounded to a trillionth of a dollar, so that a sum does not depend on its order. */
export function sumOfCosts(a: Cost | undefined, b: Cost | undefined): Cost | undefined {
  if (!a || !b) return a ?? b;
  const more = b.unpriced.filter((model) => !a.unpriced.includes(model));
  return {
    usd: Math.round((a.usd + b.usd) * 1e12) / 1e12,
    unpriced: more.length > 0 ? [...a.unpriced, ...more].sort() : a.unpriced,
  };
}
