// Look-ups in the built-in vocabulary, for code that runs in applications and so has no registry at hand.
import { FINISH_REASONS, PROVIDERS } from "./generated/vocabulary.js";
import type { TokenRule } from "./tokens.js";
import { byWord, findQualified, providerServing } from "./vocabulary.js";

const providers = /* @__PURE__ */ byWord(PROVIDERS);
const finishReasons = /* @__PURE__ */ byWord(FINISH_REASONS);

/** The conventions' word for why a model stopped. A word that they have no equal of is kept. */
export function finishReason(word: string): string {
  return finishReasons.get(word.toLowerCase())?.name ?? word;
}

/** The newest conventions' name for a provider, also from a qualified id such as `openai.chat`. Others are kept. */
export function providerName(word: string): string {
  return findQualified(providers, word)?.name ?? word;
}

/** The name of the provider that is known to serve at an address. */
export function providerAt(host: string, port?: number): string | undefined {
  return providerServing(PROVIDERS, host, port)?.name;
}

export function isFramework(provider: string): boolean {
  return findQualified(providers, provider)?.framework === true;
}

/** How a provider's own API counts tokens. */
export function tokenRule(provider: string | undefined): TokenRule {
  return findQualified(providers, provider ?? "") ?? {};
}
