import { type RecordUsageFields, recordUsage } from "#conventions";
import { knownAs } from "./endpoint.js";
import type { Settings } from "./options.js";
import type { Place } from "./place.js";
import { readInto } from "./replies/index.js";
import { Reply, type Usage } from "./replies/reply.js";
import { countOf, sumOf, textOf } from "./values.js";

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

type UsageFields = Pick<
  RecordUsageFields,
  | "usageInputTokens"
  | "usageOutputTokens"
  | "usageCacheReadInputTokens"
  | "usageCacheWriteInputTokens"
  | "usageReasoningOutputTokens"
>;

/** The conventions leave out a breakdown that is zero. */
export function usageFields(usage: Usage | undefined): UsageFields {
  return {
    usageInputTokens: countOf(usage?.inputTokens),
    usageOutputTokens: countOf(usage?.outputTokens),
    usageCacheReadInputTokens: countOf(usage?.cacheReadTokens) || undefined,
    usageCacheWriteInputTokens: countOf(usage?.cacheWriteTokens) || undefined,
    usageReasoningOutputTokens: countOf(usage?.reasoningTokens) || undefined,
  };
}

export function writeUsageSpan(settings: Settings, { parent, around, startTime }: Place, spend: Spend): void {
  const reply = new Reply(false);
  readInto(reply, spend.response);
  const usage = usageFields(spend.usage ?? reply.usage);
  const fields = {
    ...usage,
    usageKind: spend.kind,
    usageLabel: textOf(spend.label),
    usageTotalTokens: sumOf(usage.usageInputTokens, usage.usageOutputTokens),
    providerName: knownAs(spend.provider ?? reply.provider) ?? settings.provider ?? reply.format,
    responseModel: textOf(spend.model ?? reply.model),
    agentName: around ? undefined : settings.agentName,
  };
  recordUsage.start(settings.telemetry, fields, { parent, startTime }).end(startTime);
}
