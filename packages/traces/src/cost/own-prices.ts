import type { ModelPrice } from "@pydantic/genai-prices";
import { isMapping, printable, refuseUnknownOptions, UserError } from "#common";

/** US dollars for a million tokens. Cached input that has no price of its own costs the same as other input. */
export interface Price {
  input: number;
  output?: number;
  cache_read?: number;
  cache_write?: number;
}

/** By model. They override the bundled list. */
export type Prices = Record<string, Price>;

const KINDS = { input: true, output: true, cache_read: true, cache_write: true } as const;

/** Checks a user's prices, and gives them in the bundled list's form, by model in lower case. */
export function parsePrices(prices: Prices): Map<string, ModelPrice> {
  if (!isMapping(prices)) throw new UserError("Give prices by model, such as `my-model: { input: 1, output: 2 }`.");
  const parsed = new Map<string, ModelPrice>();
  for (const [model, price] of Object.entries(prices)) {
    try {
      if (parsed.has(model.toLowerCase())) throw new UserError("It is given twice.");
      parsed.set(model.toLowerCase(), parsePrice(price));
    } catch (error) {
      throw new UserError(`The price of "${printable(model)}" cannot be used. ${(error as Error).message}`);
    }
  }
  return parsed;
}

function parsePrice(price: Price): ModelPrice {
  if (!isMapping(price)) throw new UserError("Write it as `{ input: 1, output: 2 }`.");
  refuseUnknownOptions(price, KINDS);
  const rates = Object.entries(Object.assign({ input: undefined }, price)).map(([kind, given]: [string, unknown]) => {
    const dollars = typeof given === "string" && given.trim() ? Number(given) : given;
    if (typeof dollars === "number" && dollars >= 0 && dollars < Infinity) return [`${kind}_mtok`, dollars];
    throw new UserError(`"${kind}" must be a number of US dollars for a million tokens, such as 2.5.`);
  });
  return Object.fromEntries(rates);
}
