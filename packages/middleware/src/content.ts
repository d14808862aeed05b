// Brings content into the conventions' shape. The runtime gates it, copies it safely and bounds it.

import { type Message, requestContent, toMessages, toOpenAIMessages, toToolDefinitions } from "#providers";
import { attempt, withoutMedia } from "#runtime";
import type { LlmCallInput } from "./operations/llm-call.js";
import type { Settings } from "./options.js";

/** One message or a list of them, in any known provider's shape. A function is called only if content is captured. */
export type Messages = unknown;

/** Media is easiest to find once reshaped. If a getter throws, reshaping a safe copy loses that one value only. */
function read(messages: readonly unknown[]): Message[] {
  const reshaped = attempt(() => toMessages(messages)) ?? toMessages(withoutMedia(messages) as unknown[]);
  return reshaped.map((message) => (attempt(() => isText(message)) ? message : (withoutMedia(message) as Message)));
}

const isText = ({ parts }: Message): boolean =>
  parts.every(({ type, content }) => type === "text" && typeof content === "string" && !content.startsWith("data:"));

function written({ writesAg2Python }: Settings, messages: Message[]): object[] | undefined {
  if (messages.length === 0) return undefined;
  return writesAg2Python ? toOpenAIMessages(messages) : messages;
}

export function inputMessages(settings: Settings, messages: Messages): object[] | undefined {
  const given = typeof messages === "function" ? messages() : messages;
  return written(settings, read(Array.isArray(given) ? given : given ? [given] : []));
}

/** `reasons` are matched by position. */
export function outputMessages(settings: Settings, messages: unknown[], reasons: string[], isCut = false) {
  const complete = (message: Message, index: number) => ({
    ...message,
    role: "assistant",
    finish_reason: reasons[index] ?? message.finish_reason ?? (isCut ? "error" : undefined),
  });
  return written(settings, read(messages.filter(Boolean)).map(complete));
}

export function inputContent(settings: Settings, input: LlmCallInput) {
  const sent = requestContent(input.request ?? input);
  const { messages = sent.messages, system = sent.system, tools = sent.tools } = input;
  return {
    inputMessages: inputMessages(settings, messages),
    // Instructions come as text, as blocks, or as messages that hold either.
    systemInstructions: system ? read([system].flat()).flatMap(({ parts }) => parts) : undefined,
    toolDefinitions: Array.isArray(tools) && tools.length > 0 ? toToolDefinitions(tools) : undefined,
  };
}
