// What the shims' converters do on the way down from the newest version. Generated code names those that a span needs.
import { fromText } from "./content.js";
import type { EndingSpan } from "./definitions.js";

/** Python AG2 copies each provider's own counts, some of which leave out cached or reasoning tokens. */
export function ag2TokenTotals(span: EndingSpan): void {
  const count = (key: string) => (span.attributes[key] as number | undefined) ?? 0;
  const subtract = (key: string, part: number) => part && count(key) >= part && span.put(key, count(key) - part);
  const provider = span.attributes["gen_ai.provider.name"];
  if (provider === "google" || provider === "gcp.vertex_ai") {
    subtract("gen_ai.usage.output_tokens", count("gen_ai.usage.thinking_tokens"));
  }
  if (provider === "anthropic" || provider === "bedrock") {
    const cached = count("gen_ai.usage.cache_read_input_tokens") + count("gen_ai.usage.cache_creation_input_tokens");
    subtract("gen_ai.usage.input_tokens", cached);
    subtract("ag2.usage.total_tokens", cached);
  }
}

/** Up to 1.41, each output message has its own finish reason. */
export function messageFinishReasons(span: EndingSpan): void {
  const reasons = span.attributes["gen_ai.response.finish_reasons"] as string[] | undefined;
  span.held?.forEach((value, slot, held) => {
    const messages = slot.key === "gen_ai.output.messages" && fromText(value);
    if (!Array.isArray(messages) || messages.length === 0) return;
    const known = messages.length === reasons?.length ? reasons : [];
    messages.forEach((message, index) => {
      if (message?.parts) message.finish_reason ??= known[index] ?? "unknown";
    });
    held.set(slot, messages);
  });
}

/** Up to 1.41, an MCP server counts a caller's mistake as a failure. */
export function mcpCallerErrors(span: EndingSpan): void {
  const code = `${span.attributes["rpc.response.status_code"]}`;
  const type = `${span.attributes["error.type"] ?? code}`;
  if (/^-32(700|60[012]|002)$/.test(code)) span.fail(undefined, { type, exception: false });
}
