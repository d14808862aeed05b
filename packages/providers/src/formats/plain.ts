// The form for a provider whose own is not known, and the errors that any of them may send in place of an answer.
import type { PlainReply, Reply } from "../reply.js";

export function readPlain(reply: Reply, plain: PlainReply): void {
  const { usage } = plain;
  reply.provider = plain.provider ?? reply.provider;
  reply.model = plain.model ?? reply.model;
  reply.id = plain.id ?? reply.id;
  // Within a known format, this is an event that its reader has no use for, such as a ping.
  reply.hasOutput ||= !reply.format;
  if (usage) {
    reply.counts = {
      input: usage.inputTokens,
      output: usage.outputTokens,
      cacheRead: usage.cacheReadTokens,
      cacheWrite: usage.cacheWriteTokens,
      reasoning: usage.reasoningTokens,
    };
  }
  if (Array.isArray(plain.finishReasons)) reply.finishReasons = [...plain.finishReasons];
  else if (plain.finishReason) reply.finishReasons = [plain.finishReason];
  if (Array.isArray(plain.hostedTools)) reply.hostedTools = [...plain.hostedTools];
  if (reply.keepsContent && Array.isArray(plain.messages)) reply.messages = [...plain.messages];
}

/** Not every client throws when a response or a stream reports a failure. The details are at the top or under `error`. */
export function readError(reply: Reply, { error, ...rest }: PlainReply & { error?: unknown; type?: unknown }): void {
  if (rest.usage) readPlain(reply, rest);
  reply.noteError(error ?? { ...rest, type: undefined });
}
