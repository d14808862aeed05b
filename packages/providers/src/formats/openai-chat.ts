import { indexOf, type Reply } from "../reply.js";

interface ToolCall {
  index?: number;
  id?: string;
  function?: { name?: string; arguments?: unknown };
}

interface Delta {
  content?: string | null | undefined;
  refusal?: string | null;
  reasoning_content?: string | null;
  reasoning?: string | null;
  tool_calls?: ToolCall[] | null;
}

interface Choice {
  index?: number;
  finish_reason?: string | null;
  message?: object;
  delta?: Delta;
  text?: string;
  error?: unknown;
}

interface Details {
  cached_tokens?: number;
  cache_write_tokens?: number;
  reasoning_tokens?: number;
  text_tokens?: number;
  image_tokens?: number;
  audio_tokens?: number;
}

interface Counts {
  prompt_tokens?: number;
  completion_tokens?: number;
  total_tokens?: number;
  prompt_tokens_details?: Details | null;
  completion_tokens_details?: Details | null;
  /** DeepSeek's and Moonshot's spellings. */
  prompt_cache_hit_tokens?: number;
  cached_tokens?: number;
}

/** A chat completion, a legacy text completion, or a chunk of either. */
export interface Completion {
  id?: string;
  model?: string;
  service_tier?: string;
  system_fingerprint?: string;
  choices?: Choice[];
  usage?: Counts | null;
  x_groq?: { usage?: Counts; error?: unknown };
  error?: unknown;
}

export function readCompletion(reply: Reply, completion: Completion): void {
  reply.format = "openai";
  reply.apiType = "chat_completions";
  // Azure opens a stream with a chunk in which these are empty.
  reply.id ||= completion.id;
  reply.model ||= completion.model;
  reply.serviceTier ||= completion.service_tier;
  reply.systemFingerprint ||= completion.system_fingerprint;
  const usage = completion.usage ?? completion.x_groq?.usage;
  const error = completion.error ?? completion.x_groq?.error;
  if (usage) readUsage(reply, usage);
  if (error) reply.noteError(error);
  for (const choice of completion.choices ?? []) {
    if (choice.error) reply.noteError(choice.error);
    if (choice.finish_reason) reply.finishReasons[indexOf(choice.index)] = choice.finish_reason;
    reply.hasOutput ||= Boolean(choice.text) || saysSomething(choice.delta);
    if (!reply.keepsContent) continue;
    if (choice.message) reply.messages[indexOf(choice.index)] = choice.message;
    else append(reply.draft(indexOf(choice.index), emptyMessage), choice.delta ?? { content: choice.text });
  }
}

function readUsage(reply: Reply, usage: Counts): void {
  const { prompt_tokens_details: input, completion_tokens_details: output } = usage;
  reply.counts = {
    input: usage.prompt_tokens,
    output: usage.completion_tokens,
    cacheRead: input?.cached_tokens ?? usage.prompt_cache_hit_tokens ?? usage.cached_tokens,
    cacheWrite: input?.cache_write_tokens,
    reasoning: output?.reasoning_tokens,
    total: usage.total_tokens,
  };
  if (hasModalities(input) || hasModalities(output)) {
    reply.modalities = { input: modalitiesOf(input ?? {}), output: modalitiesOf(output ?? {}) };
  }
}

const hasModalities = (details?: Details | null) =>
  details?.text_tokens || details?.image_tokens || details?.audio_tokens;

const modalitiesOf = ({ text_tokens: text, image_tokens: image, audio_tokens: audio }: Details) => ({
  text,
  image,
  audio,
});

const saysSomething = (delta: Delta = {}): boolean =>
  Object.entries(delta).some(([key, value]) => key !== "role" && value && value.length !== 0);

const emptyMessage = (): Delta & { role: string } => ({ role: "assistant" });

function append(message: Delta, delta: Delta): void {
  for (const key of ["content", "refusal", "reasoning_content", "reasoning"] as const) {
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
    const text = piece.function?.arguments ?? "";
    if (call.function) call.function.arguments += typeof text === "string" ? text : JSON.stringify(text);
  }
}
