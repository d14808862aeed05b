import { ERROR_TYPE_VALUE_OTHER, GEN_AI_PROVIDER_NAME_VALUE_AWS_BEDROCK } from "#conventions";
import { sumOf, textOf } from "../values.js";
import { type AnthropicEvent, type AnthropicMessage, readMessage, readMessageEvent } from "./anthropic.js";
import { type GeminiResponse, readGeneratedContent } from "./gemini.js";
import { type Completion, readCompletion } from "./openai-chat.js";
import { type ModelResponse, type ResponseEvent, readResponse, readResponseEvent } from "./openai-responses.js";
import type { PlainReply, Reply, Usage } from "./reply.js";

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
  const type = textOf(code ?? error?.code ?? error?.type) ?? ERROR_TYPE_VALUE_OTHER;
  reply.error = { type, message: message ?? error?.message };
}

interface Converse {
  stopReason: string;
  usage?: {
    inputTokens?: number;
    outputTokens?: number;
    cacheReadInputTokens?: number;
    cacheWriteInputTokens?: number;
  };
  output?: { message?: unknown };
}

/** Bedrock's usage looks like the plain form, but its input count leaves the cache out. */
function readConverse(reply: Reply, { stopReason, usage, output }: Converse): void {
  reply.format = GEN_AI_PROVIDER_NAME_VALUE_AWS_BEDROCK;
  readPlain(reply, {
    finishReason: stopReason,
    messages: output?.message ? [output.message] : undefined,
    usage: usage && {
      inputTokens: sumOf(usage.inputTokens, usage.cacheReadInputTokens, usage.cacheWriteInputTokens),
      outputTokens: usage.outputTokens,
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
  readPlain(reply, { usage: totalUsage, finishReason: steps.at(-1)?.finishReason });
}

function readPlain(reply: Reply, plain: PlainReply): void {
  reply.provider = plain.provider ?? reply.provider;
  reply.model = plain.model ?? reply.model;
  reply.id = plain.id ?? reply.id;
  reply.usage = plain.usage ?? reply.usage;
  if (Array.isArray(plain.finishReasons)) reply.finishReasons = [...plain.finishReasons];
  else if (plain.finishReason) reply.finishReasons = [plain.finishReason];
  if (Array.isArray(plain.hostedTools)) reply.hostedTools = [...plain.hostedTools];
  if (reply.keepsContent && Array.isArray(plain.messages)) reply.messages = [...plain.messages];
}
