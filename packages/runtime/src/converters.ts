// What the shims' converters do on the way down from the newest version. Generated code names those that a span needs.
import { fromText } from "./content.js";
import type { BuiltSpan } from "./span.js";

/** Python AG2 copies each provider's own counts, some of which leave out cached or reasoning tokens. */
export function ag2TokenTotals(span: BuiltSpan): void {
  const count = (field: string) => (span.get(field) as number | undefined) ?? 0;
  const subtract = (field: string, part: number) =>
    part && count(field) >= part && span.set({ [field]: count(field) - part });
  const provider = `${span.get("providerName")}`;
  if (/^(google|gcp.vertex_ai)$/.test(provider)) subtract("usageOutputTokens", count("usageReasoningOutputTokens"));
  if (/^(anthropic|bedrock)$/.test(provider)) {
    for (const total of ["usageInputTokens", "usageTotalTokens"]) {
      subtract(total, count("usageCacheReadInputTokens") + count("usageCacheWriteInputTokens"));
    }
  }
}

/** Up to 1.41, each output message has its own finish reason. */
export function messageFinishReasons(span: BuiltSpan): void {
  const messages = fromText(span.get("outputMessages"));
  const reasons = span.get("responseFinishReasons") as string[] | undefined;
  if (!Array.isArray(messages) || messages.length !== reasons?.length) return;
  span.set({
    outputMessages: messages.map((message, index) =>
      message?.parts
        ? { ...message, finish_reason: message.finish_reason ?? reasons[index]?.replace("_calls", "_call") }
        : message,
    ),
  });
}

/** Up to 1.41, an MCP server counts a caller's mistake as a failure. */
export function mcpCallerErrors(span: BuiltSpan): void {
  const type = `${span.get("rpcStatusCode")}`;
  if (/^-32(700|60[012]|002)$/.test(type)) span.fail(undefined, { type, exception: false });
}

/** For a version that has a number where the newest has text. Text that is no number stays as it is. */
export function asNumber(value: unknown): unknown {
  return String(Number(value)) === value ? Number(value) : value;
}
