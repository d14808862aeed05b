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
import type { Telemetry } from "#runtime";

const TOKEN_COUNTERS = [
  ["usageInputTokens", genAiClientInferenceUsageInputTokens],
  ["usageOutputTokens", genAiClientInferenceUsageOutputTokens],
  ["usageCacheReadInputTokens", genAiClientInferenceUsageCacheReadInputTokens],
  ["usageCacheWriteInputTokens", genAiClientInferenceUsageCacheWriteInputTokens],
  ["usageReasoningOutputTokens", genAiClientInferenceUsageReasoningOutputTokens],
] as const;

export function recordLlmMetrics(
  telemetry: Telemetry,
  seconds: number,
  measured: Partial<Ag2ChatFields>,
  call: GenAiClientInferenceDurationFields,
  context: Context,
): void {
  if (!genAiClientInferenceDuration.enabled(telemetry)) return;
  const { usageInputTokens: input, usageOutputTokens: output, responseTimeToFirstChunk: firstChunk } = measured;
  genAiClientInferenceDuration.record(telemetry, seconds, call, context);
  if (firstChunk !== undefined) genAiClientInferenceTimeToFirstChunk.record(telemetry, firstChunk, call, context);
  if (input !== undefined) genAiClientInferenceOperationInputTokens.record(telemetry, input, call, context);
  if (output !== undefined) genAiClientInferenceOperationOutputTokens.record(telemetry, output, call, context);
  if (!genAiClientInferenceUsageInputTokens.defined(telemetry)) return;
  const counted = { ...call, tokenModality: GEN_AI_TOKEN_MODALITY_VALUE_UNKNOWN };
  for (const [field, counter] of TOKEN_COUNTERS) {
    const tokens = measured[field];
    if (tokens) counter.record(telemetry, tokens, counted, context);
  }
}
