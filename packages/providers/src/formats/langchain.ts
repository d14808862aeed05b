import type { Reply } from "../reply.js";
import { readAnthropicUsage } from "./anthropic.js";

export interface LangChainMessage {
  type?: string;
  id?: string;
  role?: string;
  content?: unknown;
  status?: string;
  tool_call_id?: string;
  tool_calls?: { id?: string; name: string; args: unknown }[];
  tool_call_chunks?: unknown[];
  response_metadata?: Record<string, unknown>;
  usage_metadata?: {
    input_tokens?: number;
    output_tokens?: number;
    total_tokens?: number;
    input_token_details?: { cache_read?: number; cache_creation?: number };
    output_token_details?: { reasoning?: number };
  };
}

interface Generation {
  text: string;
  message?: LangChainMessage;
  generationInfo?: Record<string, unknown>;
}

export interface LlmResult {
  generations: Generation[][];
  llmOutput?: { tokenUsage?: { promptTokens?: number; completionTokens?: number } };
}

const ROLES = new Map([
  ["human", "user"],
  ["ai", "assistant"],
]);

/** In OpenAI's shape. */
export function toChatMessage({ type, role, content, tool_call_id, tool_calls = [] }: LangChainMessage): object {
  const calls = tool_calls.map(({ id, name, args }) => ({ id, type: "function", function: { name, arguments: args } }));
  // Some providers also list each call among the content blocks.
  const isCall = (block: { type?: string }) => /^(tool_use|tool_call|functionCall)$/.test(block.type ?? "");
  return {
    role: ROLES.get(type ?? "") ?? role ?? type,
    content: Array.isArray(content) ? content.filter((block) => !isCall(block)) : content,
    tool_call_id,
    tool_calls: calls.length > 0 ? calls : undefined,
  };
}

/** How many tokens came without their chunk. Some integrations report a whole answer as one such token. */
const bareTokens = new WeakMap<Reply, number>();

const factsOf = (choice?: Generation) => ({ ...choice?.generationInfo, ...choice?.message?.response_metadata });

function finishReasonOf(choice: Generation): unknown {
  const { normalized_finish_reason, finish_reason, stop_reason, finishReason, stopReason } = factsOf(choice);
  const stated = normalized_finish_reason ?? finish_reason ?? stop_reason ?? finishReason ?? stopReason;
  // On OpenAI's Responses API there is only the response's status.
  const { incomplete_details, status, done_reason } = factsOf(choice);
  return stated ?? done_reason ?? Object(incomplete_details).reason ?? status;
}

export function readLlmResult(reply: Reply, { generations, llmOutput }: LlmResult): void {
  const choices = generations.flat();
  // LangChain drops an error that comes with status 200.
  if (choices.length === 0) reply.noteError({ code: "empty_response" });
  reply.cameWhole = bareTokens.get(reply) === 1;
  const { model_name, model, usage: raw, id: responseId } = factsOf(choices[0]);
  // Each choice carries the usage of the whole call.
  const { id, usage_metadata: usage } = choices[0]?.message ?? {};
  // LangChain names a message after its run where the provider gave no id.
  reply.id = (responseId as string | undefined) ?? (id?.startsWith("run-") ? undefined : id);
  reply.model = (model_name ?? model) as string | undefined;
  for (const [index, choice] of choices.entries()) {
    const reason = finishReasonOf(choice);
    reply.wantsTool = Boolean(choice.message?.tool_calls?.length);
    if (typeof reason === "string") reply.finish(reason, index);
  }
  if (reply.keepsContent)
    reply.messages = choices.map(({ message, text }) => (message ? toChatMessage(message) : text));
  const counts = {
    input: usage?.input_tokens ?? llmOutput?.tokenUsage?.promptTokens,
    output: usage?.output_tokens ?? llmOutput?.tokenUsage?.completionTokens,
    cacheRead: usage?.input_token_details?.cache_read,
    cacheWrite: usage?.input_token_details?.cache_creation,
    reasoning: usage?.output_token_details?.reasoning ?? Object(raw).output_tokens_details?.thinking_tokens,
    total: usage?.total_tokens,
  };
  if (Object(raw).iterations) readAnthropicUsage(reply, raw as object);
  else if (counts.input || counts.output) reply.counts = counts;
}

/** A stream opens with chunks that have no text and no piece of a tool call. */
export function readNewToken(reply: Reply, { token, chunk }: { token: string; chunk?: Generation }): void {
  if (!chunk) bareTokens.set(reply, (bareTokens.get(reply) ?? 0) + 1);
  const { content, tool_call_chunks: calls } = chunk?.message ?? {};
  reply.hasOutput ||= Boolean(token || calls?.length || (Array.isArray(content) && content.some(hasText)));
}

const hasText = (block: Record<string, unknown>) => block.text || block.thinking || block.reasoning;
