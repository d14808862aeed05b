// What the shims' converters do on the way down from the newest version. Generated code names those that a span needs.
import { fromText } from "./content/bound.js";
import type { EndingSpan } from "./definitions.js";
import {
  ATTR_AG2_USAGE_TOTAL_TOKENS,
  ATTR_GEN_AI_OUTPUT_MESSAGES,
  ATTR_GEN_AI_PROVIDER_NAME,
  ATTR_GEN_AI_RESPONSE_FINISH_REASONS,
  ATTR_GEN_AI_USAGE_CACHE_READ_INPUT_TOKENS,
  ATTR_GEN_AI_USAGE_CACHE_WRITE_INPUT_TOKENS,
  ATTR_GEN_AI_USAGE_INPUT_TOKENS,
  ATTR_GEN_AI_USAGE_OUTPUT_TOKENS,
  ATTR_GEN_AI_USAGE_REASONING_OUTPUT_TOKENS,
  ATTR_RPC_STATUS_CODE,
} from "./generated/built-in.js";

/** Python AG2 copies each provider's own counts, some of which leave out cached or reasoning tokens. */
export function ag2TokenTotals({ get, set }: EndingSpan): void {
  const count = (key: string) => Number(get(key) ?? 0);
  const subtract = (key: string, amount: number) => amount > 0 && count(key) >= amount && set(key, count(key) - amount);
  const provider = get(ATTR_GEN_AI_PROVIDER_NAME);
  if (provider === "google")
    subtract(ATTR_GEN_AI_USAGE_OUTPUT_TOKENS, count(ATTR_GEN_AI_USAGE_REASONING_OUTPUT_TOKENS));
  if (provider === "anthropic" || provider === "bedrock") {
    const cached = count(ATTR_GEN_AI_USAGE_CACHE_READ_INPUT_TOKENS) + count(ATTR_GEN_AI_USAGE_CACHE_WRITE_INPUT_TOKENS);
    subtract(ATTR_GEN_AI_USAGE_INPUT_TOKENS, cached);
    subtract(ATTR_AG2_USAGE_TOTAL_TOKENS, cached);
  }
}

/** Up to 1.41, each output message has its own finish reason. */
export function messageFinishReasons({ get, set }: EndingSpan): void {
  const messages = fromText(get(ATTR_GEN_AI_OUTPUT_MESSAGES));
  const reasons = get(ATTR_GEN_AI_RESPONSE_FINISH_REASONS) as string[] | undefined;
  if (!Array.isArray(messages) || messages.length !== reasons?.length) return;
  const complete = messages.map((message, index) => ({
    ...message,
    finish_reason: message?.finish_reason ?? reasons[index],
  }));
  set(ATTR_GEN_AI_OUTPUT_MESSAGES, complete);
}

/** Up to 1.41, an MCP server counts a caller's mistake as a failure. */
export function mcpCallerErrors({ get, span }: EndingSpan): void {
  const type = String(get(ATTR_RPC_STATUS_CODE));
  if (/^-32(700|60[012]|002)$/.test(type)) span.fail(undefined, { type, exception: false });
}
