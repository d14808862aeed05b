import { recordUsage } from "#conventions";
import { Reply, readInto, stringOf, sumOf, type Usage } from "#providers";
import { knownAs } from "./operations/provider-call.js";
import type { Settings } from "./options.js";
import type { Placement } from "./place.js";

/** Tokens that were spent outside any traced call. */
export interface Spend {
  /** What they were spent on, such as `compaction`, `aggregation` or `subtask`. */
  kind: string;
  /** Such as the name of the worker that spent them. */
  label?: string | undefined;
  usage?: Usage | undefined;
  /** A provider's own response, to read the rest from. */
  response?: unknown;
  provider?: string | undefined;
  model?: string | undefined;
}

/** The conventions leave out a breakdown that is zero. */
export function usageFields(reply: Reply, provider: string | undefined) {
  const { input, output, cacheRead, cacheWrite, reasoning } = reply.tokens(provider);
  return {
    usageInputTokens: input,
    usageOutputTokens: output,
    usageCacheReadInputTokens: cacheRead || undefined,
    usageCacheWriteInputTokens: cacheWrite || undefined,
    usageReasoningOutputTokens: reasoning || undefined,
  };
}

export function modalityFields({ modalities }: Reply) {
  const { input, output, cacheRead } = modalities ?? {};
  return {
    usageTextInputTokens: input?.text || undefined,
    usageImageInputTokens: input?.image || undefined,
    usageAudioInputTokens: input?.audio || undefined,
    usageTextOutputTokens: output?.text || undefined,
    usageImageOutputTokens: output?.image || undefined,
    usageAudioOutputTokens: output?.audio || undefined,
    usageTextCacheReadInputTokens: cacheRead?.text || undefined,
    usageImageCacheReadInputTokens: cacheRead?.image || undefined,
    usageAudioCacheReadInputTokens: cacheRead?.audio || undefined,
  };
}

export function writeUsageSpan(settings: Settings, place: Placement, spend: Spend, reply = new Reply(false)): void {
  readInto(reply, spend.response);
  if (spend.usage) reply.rule = undefined;
  readInto(reply, { usage: spend.usage, provider: spend.provider, model: spend.model });
  const providerName = knownAs(reply.provider) ?? settings.provider ?? reply.format;
  const usage = usageFields(reply, providerName);
  const fields = {
    ...usage,
    usageKind: spend.kind,
    usageLabel: stringOf(spend.label),
    usageTotalTokens: sumOf(usage.usageInputTokens, usage.usageOutputTokens),
    providerName,
    responseModel: stringOf(reply.model),
    agentName: place.around ? undefined : settings.agentName,
  };
  recordUsage.start(settings.telemetry, fields, place).end(place.startTime);
}
