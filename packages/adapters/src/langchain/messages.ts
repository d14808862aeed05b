import type { PlainReply } from "#middleware";

export interface LangChainMessage {
  type?: string;
  id?: string;
  role?: string;
  content?: unknown;
  status?: string;
  tool_call_id?: string;
  tool_calls?: { id?: string; name: string; args: unknown }[];
  response_metadata?: Record<string, unknown>;
  usage_metadata?: {
    input_tokens?: number;
    output_tokens?: number;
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

/** In OpenAI's shape, which the middleware reads. */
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

export function toReply({ generations, llmOutput }: LlmResult, withContent: boolean): PlainReply {
  const choices = generations.flat();
  const facts = ({ message, generationInfo }: Generation) => ({ ...generationInfo, ...message?.response_metadata });
  const finishReason = (choice: Generation) => {
    const { normalized_finish_reason, finish_reason, stop_reason, finishReason, stopReason } = facts(choice);
    return normalized_finish_reason ?? finish_reason ?? stop_reason ?? finishReason ?? stopReason;
  };
  const { model_name, model } = choices[0] ? facts(choices[0]) : {};
  // Each choice carries the usage of the whole call.
  const { id, usage_metadata: usage } = choices[0]?.message ?? {};
  const inputTokens = usage?.input_tokens ?? llmOutput?.tokenUsage?.promptTokens;
  const outputTokens = usage?.output_tokens ?? llmOutput?.tokenUsage?.completionTokens;
  return {
    // LangChain names a message after its run where the provider gave no id.
    id: id?.startsWith("run-") ? undefined : id,
    model: (model_name ?? model) as string | undefined,
    finishReasons: choices.map(finishReason) as string[],
    messages: withContent ? choices.map(({ message, text }) => (message ? toChatMessage(message) : text)) : undefined,
    usage:
      inputTokens || outputTokens
        ? {
            inputTokens,
            outputTokens,
            cacheReadTokens: usage?.input_token_details?.cache_read,
            cacheWriteTokens: usage?.input_token_details?.cache_creation,
            reasoningTokens: usage?.output_token_details?.reasoning,
          }
        : undefined,
  };
}
