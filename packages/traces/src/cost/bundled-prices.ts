import { createRequire } from "node:module";
import type { ModelPrice } from "@pydantic/genai-prices";
import { lazy, memoize } from "#common";
import { isFramework, providerName } from "#model";

/** A megabyte of data, so loaded only once there is something to price. It makes no request unless asked to update. */
const library = lazy((): typeof import("@pydantic/genai-prices") =>
  createRequire(import.meta.url)("@pydantic/genai-prices"),
);

/** Prices change on a date, or at a time of day. Every time zone is a whole number of these from UTC. */
const QUARTER_HOUR = 15 * 60 * 1e6;

type PriceAt = (time: number) => ModelPrice;

/** Finds a model's price at a time in microseconds. The look-up costs more than reading a span does, so it is made once. */
export function bundledPrice(written: string | undefined, model: string, serviceTier?: string): PriceAt | null {
  const provider = written === undefined || written === "unknown" || isFramework(written) ? undefined : written;
  const asWritten = listedPrice(provider, model, serviceTier);
  const [, prefix, name] = /^([^/]+)\/(.+)/.exec(model) ?? [];
  if (asWritten || !prefix || !name) return asWritten;
  // Google's clients write `models/gemini-2.5-flash`, and LiteLLM writes `openai/gpt-4o`.
  const named = prefix === "models" ? provider : providerName(prefix);
  return provider === undefined || named === provider ? listedPrice(named, name, serviceTier) : null;
}

function listedPrice(provider: string | undefined, model: string, serviceTier: string | undefined): PriceAt | null {
  const { calcPrice, findProvider } = library();
  const priceContext = serviceTier === undefined ? undefined : { service_tier: serviceTier };
  const priceFrom = (providerId: string | undefined, timestamp: Date) =>
    calcPrice({}, model, { providerId, timestamp, priceContext });
  const providerId = spellingsOf(provider)
    .map((providerId) => findProvider({ providerId, modelId: model })?.id)
    .find((id) => id && priceFrom(id, new Date()));
  const at = (timestamp: Date) => priceFrom(providerId, timestamp);
  const found = providerId && at(new Date());
  if (!found) return null;
  const { prices, price_variants: variants = [] } = found.model;
  const mayChange =
    Array.isArray(prices) ||
    variants.some(({ when, constraint }) => constraint && serviceTier && when.service_tier === serviceTier);
  if (!mayChange) return () => found.model_price;
  const inQuarter = memoize((quarter: number) => {
    const date = new Date((quarter * QUARTER_HOUR) / 1000);
    return (Number.isNaN(date.getTime()) ? found : (at(date) ?? found)).model_price;
  });
  return (time) => inQuarter(Math.floor(time / QUARTER_HOUR));
}

function spellingsOf(provider: string | undefined): (string | undefined)[] {
  // With no provider, the list goes by the model's name, but does not see that an id such as `us.amazon.…` is Bedrock's.
  if (provider === undefined) return [undefined, "aws"];
  // It knows `azure.ai.openai` as `azure`, and `x_ai` as `x-ai`.
  return [provider.replace(/\..*/, "").replace("_", "-"), provider];
}
