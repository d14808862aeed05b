import * as keys from "#conventions/constants";
import { type Role, reconcileTokens } from "#model";
import type { Attributes } from "#records";
import type { Tokens } from "./tokens.js";

/** The conventions have no total, but emitters add one. */
const TOTAL_KEYS = [
  "gen_ai.usage.total_tokens",
  "llm.token_count.total",
  "llm.usage.total_tokens",
  "ai.usage.totalTokens",
];

export interface Usage {
  tokens: Tokens;
  /** With either, the tokens are the least that the span may mean. */
  flaw: "partial-usage" | "total-disagrees" | undefined;
}

export function statedTotal(attributes: Attributes): number | undefined {
  for (const key of TOTAL_KEYS) if (attributes[key] !== undefined) return count(attributes[key]);
  return undefined;
}

/** The usage that a span states, from its attributes in the newest version. */
export function readUsage(attributes: Attributes, role: Role, written: Attributes = attributes): Usage | undefined {
  const input = count(attributes[keys.ATTR_GEN_AI_USAGE_INPUT_TOKENS]);
  const output = count(attributes[keys.ATTR_GEN_AI_USAGE_OUTPUT_TOKENS]);
  if ((input === undefined && output === undefined) || role === "envelope") return undefined;
  const tokens = {
    input: input ?? 0,
    output: output ?? 0,
    cacheRead: count(attributes[keys.ATTR_GEN_AI_USAGE_CACHE_READ_INPUT_TOKENS]) ?? 0,
    cacheWrite: count(attributes[keys.ATTR_GEN_AI_USAGE_CACHE_WRITE_INPUT_TOKENS]) ?? 0,
    reasoning: count(attributes[keys.ATTR_GEN_AI_USAGE_REASONING_OUTPUT_TOKENS]) ?? 0,
  };
  // Some emitters write 0 for a total that they were not given.
  const total = statedTotal(written) || undefined;
  const cached = tokens.cacheRead + tokens.cacheWrite;
  const addsUp = () => total === undefined || total === tokens.input + tokens.output;
  if (!addsUp() || cached > tokens.input || tokens.reasoning > tokens.output) {
    const settled = reconcileTokens({ ...tokens, total });
    tokens.input = settled.input ?? 0;
    tokens.output = settled.output ?? 0;
  }
  if (attributes[keys.ATTR_SPANWRIGHT_PARTIAL_USAGE] === true) return { tokens, flaw: "partial-usage" };
  if (input === undefined || output === undefined) {
    const isWhole = total === undefined ? role !== "model_call" : addsUp();
    return { tokens, flaw: isWhole ? undefined : "partial-usage" };
  }
  // A provider that leaves the cache out of its input leaves it out of its total too.
  if (total === undefined || addsUp() || total + cached === tokens.input + tokens.output)
    return { tokens, flaw: undefined };
  tokens.input = Math.min(tokens.input, total);
  tokens.output = Math.min(tokens.output, total - tokens.input);
  return { tokens, flaw: "total-disagrees" };
}

function count(value: unknown): number | undefined {
  const number = typeof value === "string" && /^\d+$/.test(value) ? Number(value) : value;
  return Number.isFinite(number) && (number as number) >= 0 ? Math.round(number as number) : undefined;
}
