import type { Reply } from "../reply.js";
import { readGeneratedText } from "./ai-sdk.js";
import { readMessage, readMessageEvent } from "./anthropic.js";
import { isConverseEvent, readConverse, readConverseEvent, readInvoked, readInvokedChunk } from "./bedrock.js";
import { readDroppedError, readGeneratedContent } from "./gemini.js";
import { readInteraction, readInteractionEvent } from "./gemini-interactions.js";
import { isMistral, readMistral } from "./mistral.js";
import { readOllama } from "./ollama.js";
import { readCompletion } from "./openai-chat.js";
import { readResponse, readResponseEvent } from "./openai-responses.js";
import { readError, readPlain } from "./plain.js";

type Reader = (reply: Reply, value: never, readNative: typeof readInto) => void;

const ANTHROPIC_EVENT = /^(?:content_block|message)_/;

/** Adds to `reply` what a response, or one chunk of a stream, says. */
export function readInto(reply: Reply, value: unknown): void {
  if (typeof value !== "object" || value === null) return;
  readerOf(value as Record<string, unknown>)(reply, value as never, readInto);
}

/** Compatible servers and gateways leave fields out, so a format is known by its tag or by its shape. */
function readerOf(value: Record<string, unknown>): Reader {
  const { type, object } = value;
  if (isMistral(value)) return readMistral;
  if (Array.isArray(value.choices) || object === "chat.completion.chunk") return readCompletion;
  if (typeof type === "string" && type.startsWith("response.")) return readResponseEvent;
  if (typeof type === "string" && ANTHROPIC_EVENT.test(type)) return readMessageEvent;
  if ("candidates" in value || "usageMetadata" in value || "promptFeedback" in value) return readGeneratedContent;
  if ("event_type" in value) return readInteractionEvent;
  if (object === "interaction" || ("steps" in value && "status" in value)) return readInteraction;
  if (object === "response" || object === "response.compaction") return readResponse;
  if ("output" in value && "status" in value) return readResponse;
  if (type === "message" || ("stop_reason" in value && "content" in value)) return readMessage;
  if ("stopReason" in value && ("$metadata" in value || "output" in value)) return readConverse;
  if (isConverseEvent(value)) return readConverseEvent;
  if ("$metadata" in value && ArrayBuffer.isView(value.body)) return readInvoked;
  if ("bytes" in Object(value.chunk)) return readInvokedChunk;
  if (typeof value.done === "boolean" && ("message" in value || "response" in value)) return readOllama;
  if ("totalUsage" in value && "steps" in value) return readGeneratedText;
  if ("sdkHttpResponse" in value && Object.keys(value).length === 1) return readDroppedError;
  return type === "error" || value.error ? readError : readPlain;
}
