import { createRequire } from "node:module";
import type { ModelPrice } from "@pydantic/genai-prices";
import { lazy, memoize } from "#common";
import { isFramework } from "#model";

/** A megabyte of data, so loaded only once there is something to price. It makes no request unless asked to update. */
const library = lazy((): typeof import("@pydantic/genai-prices") =>
  createRequire(import.meta.url)("@pydantic/genai-prices"),
);

/** Prices change on a date, or at a time of day. Every time zone is a whole number of these from UTC. */
const QUARTER_HOUR = 15 * 60 * 1e6;

/** Finds a model's price at a time in microseconds. The look-up costs more than reading a span does, so it is made once. */
export function bundledPrice(provider: string | undefined, model: string): ((time: number) => ModelPrice) | null {
  const { calcPrice, findProvider } = library();
  const priceFrom = (providerId: string | undefined, timestamp: Date) =>
    calcPrice({}, model, { providerId, timestamp });
  const providerId = spellingsOf(provider)
    .map((providerId) => findProvider({ providerId, modelId: model })?.id)
    .find((id) => id && priceFrom(id, new Date()));
  const at = (timestamp: Date) => priceFrom(providerId, timestamp);
  const found = providerId && at(new Date());
  if (!found) return null;
  if (!Array.isArray(found.model.prices)) return () => found.model_price;
  const inQuarter = memoize((quarter: number) => {
    const date = new Date((quarter * QUARTER_HOUR) / 1000);
    return (Number.isNaN(date.getTime()) ? found : (at(date) ?? found)).model_price;
  });
  return (time) => inQuarter(Math.floor(time / QUARTER_HOUR));
}

function spellingsOf(provider: string | undefined): (string | undefined)[] {
  // With no provider, the list goes by the model's name, but does not see that an id such as `us.amazon.…` is Bedrock's.
  if (provider === undefined || provider === "unknown" || isFramework(provider)) return [undefined, "aws"];
  // It knows `azure.ai.openai` as `azure`, and `x_ai` as `x-ai`.
  return [provider.replace(/\..*/, "").replace("_", "-"), provider];
}
