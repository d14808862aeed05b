// Mistral serves Chat Completions, but its client renames the fields and puts each chunk under `data`.
import type { Reply } from "../reply.js";
import { type Completion, readCompletion } from "./openai-chat.js";

interface Block {
  type?: string;
  text?: string;
  thinking?: Block[];
}

interface Said {
  content?: string | Block[] | null;
  toolCalls?: { id?: string }[] | null;
}

interface MistralCompletion {
  data?: MistralCompletion;
  choices?: { index?: number; finishReason?: string | null; message?: Said; delta?: Said }[];
  usage?: { promptTokens?: number; completionTokens?: number; totalTokens?: number };
}

export function isMistral(value: MistralCompletion): boolean {
  const { choices, usage } = value.data ?? value;
  return Array.isArray(choices) && (value.data !== undefined || usage?.promptTokens !== undefined);
}

export function readMistral(reply: Reply, value: MistralCompletion): void {
  const { choices = [], usage, ...rest } = value.data ?? value;
  const renamed = {
    ...rest,
    choices: choices.map(({ index, finishReason, message, delta }) => ({
      index,
      finish_reason: finishReason,
      delta: toDelta(message ?? delta ?? {}),
    })),
    usage: usage && {
      ...usage,
      prompt_tokens: usage.promptTokens,
      completion_tokens: usage.completionTokens,
      total_tokens: usage.totalTokens,
    },
  };
  readCompletion(reply, renamed as Completion);
  reply.format = "mistral";
}

const textIn = (blocks: Block[]): string => blocks.map(({ text = "" }) => text).join("");

function toDelta({ content, toolCalls }: Said): object {
  // The client fills in an absent id with this word.
  const tool_calls = toolCalls?.map((call) => (call.id === "null" ? { ...call, id: undefined } : call));
  if (!Array.isArray(content)) return { content, tool_calls };
  const thoughts = content.flatMap(({ thinking = [] }) => thinking);
  return { content: textIn(content), reasoning_content: textIn(thoughts), tool_calls };
}
