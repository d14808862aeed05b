import { indexOf, type Reply } from "../reply.js";

interface ToolCall {
  index?: number;
  id?: string;
  function?: { name?: string; arguments?: string };
}

interface Delta {
  content?: string | null | undefined;
  refusal?: string | null;
  reasoning_content?: string | null;
  tool_calls?: ToolCall[] | null;
}

/** A chat completion, a legacy text completion, or a chunk of either. */
export interface Completion {
  id?: string;
  model?: string;
  service_tier?: string;
  system_fingerprint?: string;
  choices?: { index?: number; finish_reason?: string | null; message?: object; delta?: Delta; text?: string }[];
  usage?: {
    total_tokens?: number;
    prompt_tokens?: number;
    completion_tokens?: number;
    prompt_tokens_details?: { cached_tokens?: number; cache_write_tokens?: number };
    completion_tokens_details?: { reasoning_tokens?: number };
  } | null;
}

export function readCompletion(reply: Reply, completion: Completion): void {
  reply.format = "openai";
  reply.apiType = "chat_completions";
  // Azure opens a stream with a chunk in which these are empty.
  reply.id ||= completion.id;
  reply.model ||= completion.model;
  reply.serviceTier ||= completion.service_tier;
  reply.systemFingerprint ||= completion.system_fingerprint;
  const { usage } = completion;
  if (usage) {
    reply.counts = {
      input: usage.prompt_tokens,
      output: usage.completion_tokens,
      cacheRead: usage.prompt_tokens_details?.cached_tokens,
      cacheWrite: usage.prompt_tokens_details?.cache_write_tokens,
      reasoning: usage.completion_tokens_details?.reasoning_tokens,
      total: usage.total_tokens,
    };
  }
  for (const choice of completion.choices ?? []) {
    if (choice.finish_reason) reply.finishReasons[indexOf(choice.index)] = choice.finish_reason;
    reply.hasOutput ||= Boolean(choice.text) || saysSomething(choice.delta);
    if (!reply.keepsContent) continue;
    if (choice.message) reply.messages[indexOf(choice.index)] = choice.message;
    else append(reply.draft(indexOf(choice.index), emptyMessage), choice.delta ?? { content: choice.text });
  }
}

const saysSomething = (delta: Delta = {}): boolean =>
  Object.entries(delta).some(([key, value]) => key !== "role" && value && value.length !== 0);

const emptyMessage = (): Delta & { role: string } => ({ role: "assistant" });

function append(message: Delta, delta: Delta): void {
  for (const key of ["content", "refusal", "reasoning_content"] as const) {
    if (delta[key]) message[key] = (message[key] ?? "") + delta[key];
  }
  for (const piece of delta.tool_calls ?? []) {
    message.tool_calls ??= [];
    // Some compatible servers give no index, and some give every call the same one.
    let call = message.tool_calls.findLast(({ id, index }) => (piece.id ? id === piece.id : index === piece.index));
    if (!call) {
      call = { ...piece, function: { ...piece.function, arguments: "" } };
      message.tool_calls.push(call);
    }
    if (call.function) call.function.arguments += piece.function?.arguments ?? "";
  }
}
