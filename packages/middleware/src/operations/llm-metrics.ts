import type { Context } from "@opentelemetry/api";
import {
  type Ag2ChatFields,
  GEN_AI_TOKEN_MODALITY_VALUE_UNKNOWN,
  type GenAiClientInferenceDurationFields,
  genAiClientInferenceDuration,
  genAiClientInferenceOperationInputTokens,
  genAiClientInferenceOperationOutputTokens,
  genAiClientInferenceTimeToFirstChunk,
  genAiClientInferenceUsageCacheReadInputTokens,
  genAiClientInferenceUsageCacheWriteInputTokens,
  genAiClientInferenceUsageInputTokens,
  genAiClientInferenceUsageOutputTokens,
  genAiClientInferenceUsageReasoningOutputTokens,
} from "#conventions";
import { countOf, type Reply } from "#providers";
import type { Telemetry } from "#runtime";

/** The counters that are split by modality, each with its field and with its name in a reply. */
const TOKEN_COUNTERS = [
  [genAiClientInferenceUsageInputTokens, "usageInputTokens", "input"],
  [genAiClientInferenceUsageOutputTokens, "usageOutputTokens", "output"],
  [genAiClientInferenceUsageCacheReadInputTokens, "usageCacheReadInputTokens", "cacheRead"],
  [genAiClientInferenceUsageCacheWriteInputTokens, "usageCacheWriteInputTokens"],
  [genAiClientInferenceUsageReasoningOutputTokens, "usageReasoningOutputTokens"],
] as const;

const hasCounters = (telemetry: Telemetry) => genAiClientInferenceUsageInputTokens.defined(telemetry);

/** The versions that have the counters also have every call in the token histograms, with zero for unknown usage. */
export const unknownUsage = (telemetry: Telemetry): 0 | undefined => (hasCounters(telemetry) ? 0 : undefined);

export function recordLlmMetrics(
  telemetry: Telemetry,
  seconds: number,
  measured: Partial<Ag2ChatFields>,
  call: GenAiClientInferenceDurationFields,
  { modalities }: Reply,
  context: Context,
): void {
  const unbilled = unknownUsage(telemetry);
  const { usageInputTokens: input = unbilled, usageOutputTokens: output = unbilled } = measured;
  const firstChunk = measured.responseTimeToFirstChunk;
  genAiClientInferenceDuration.record(telemetry, seconds, call, context);
  if (firstChunk !== undefined) genAiClientInferenceTimeToFirstChunk.record(telemetry, firstChunk, call, context);
  if (input !== undefined) genAiClientInferenceOperationInputTokens.record(telemetry, input, call, context);
  if (output !== undefined) genAiClientInferenceOperationOutputTokens.record(telemetry, output, call, context);
  if (!hasCounters(telemetry)) return;
  for (const [counter, field, name] of TOKEN_COUNTERS) {
    let rest = measured[field] ?? 0;
    for (const tokenModality of ["text", "image", "audio"] as const) {
      const tokens = Math.min(countOf(name && modalities?.[name]?.[tokenModality]) ?? 0, rest);
      if (tokens > 0) counter.record(telemetry, tokens, { ...call, tokenModality }, context);
      rest -= tokens;
    }
    if (rest > 0)
      counter.record(telemetry, rest, { ...call, tokenModality: GEN_AI_TOKEN_MODALITY_VALUE_UNKNOWN }, context);
  }
}
