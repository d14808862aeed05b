import { tokenRule } from "#model";
import type { PlainReply, Reply, Usage } from "../reply.js";
import { stringOf } from "../values.js";
import { readStepUsage } from "./ai-sdk.js";
import { type AnthropicEvent, type AnthropicMessage, readMessage, readMessageEvent } from "./anthropic.js";
import { type GeminiResponse, readGeneratedContent } from "./gemini.js";
import { type Completion, readCompletion } from "./openai-chat.js";
import { type ModelResponse, type ResponseEvent, readResponse, readResponseEvent } from "./openai-responses.js";

const ANTHROPIC_EVENT = /^(?:content_block|message)_/;
const GEMINI_KEYS = ["candidates", "usageMetadata", "promptFeedback"];

/** Adds to `reply` what a response, or one chunk of a stream, says. Its shape tells whose it is. */
export function readInto(reply: Reply, value: unknown): void {
  if (typeof value !== "object" || value === null) return;
  const { choices, type, object } = value as Record<string, unknown>;
  // Compatible servers and gateways leave fields out, so a format is known by its tag or by its shape.
  if (Array.isArray(choices) || object === "chat.completion.chunk") readCompletion(reply, value as Completion);
  else if (object === "response" || ("output" in value && "status" in value))
    readResponse(reply, value as ModelResponse);
  else if (typeof type === "string" && type.startsWith("response.")) readResponseEvent(reply, value as ResponseEvent);
  else if (typeof type === "string" && ANTHROPIC_EVENT.test(type)) readMessageEvent(reply, value as AnthropicEvent);
  else if (type === "message" || ("stop_reason" in value && "content" in value))
    readMessage(reply, value as AnthropicMessage);
  else if (type === "error") readErrorEvent(reply, value);
  else if (GEMINI_KEYS.some((key) => key in value)) readGeneratedContent(reply, value as GeminiResponse);
  else if ("stopReason" in value && "$metadata" in value) readConverse(reply, value as Converse);
  else if ("totalUsage" in value && "steps" in value) readGeneratedText(reply, value as GeneratedText);
  else readPlain(reply, value);
}

/** OpenAI's has the details at the top, and Anthropic's under `error`. */
interface ErrorEvent {
  code?: unknown;
  message?: unknown;
  error?: { code?: unknown; type?: unknown; message?: unknown };
}

/** Not every client throws when a stream reports a failure. */
function readErrorEvent(reply: Reply, { code, message, error }: ErrorEvent): void {
  const type = stringOf(code ?? error?.code ?? error?.type) ?? "_OTHER";
  reply.error = { type, message: message ?? error?.message };
}

interface Converse {
  stopReason: string;
  usage?: Usage & { cacheReadInputTokens?: number; cacheWriteInputTokens?: number };
  output?: { message?: unknown };
}

/** Bedrock's usage looks like the plain form, but its input count leaves the cache out. */
function readConverse(reply: Reply, { stopReason, usage, output }: Converse): void {
  reply.format = "aws.bedrock";
  reply.rule = tokenRule(reply.format);
  readPlain(reply, {
    finishReason: stopReason,
    messages: output?.message ? [output.message] : undefined,
    usage: usage && {
      ...usage,
      cacheReadTokens: usage.cacheReadInputTokens,
      cacheWriteTokens: usage.cacheWriteInputTokens,
    },
  });
}

/** The fields behind the getters of the AI SDK's `generateText` result. */
interface GeneratedText {
  totalUsage: Usage;
  steps: PlainReply[];
}

function readGeneratedText(reply: Reply, { totalUsage, steps }: GeneratedText): void {
  readPlain(reply, { usage: readStepUsage(totalUsage), finishReason: steps.at(-1)?.finishReason });
}

function readPlain(reply: Reply, plain: PlainReply): void {
  reply.provider = plain.provider ?? reply.provider;
  reply.model = plain.model ?? reply.model;
  reply.id = plain.id ?? reply.id;
  reply.hasOutput = true;
  if (plain.usage) {
    const { usage } = plain;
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
