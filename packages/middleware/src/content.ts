// Brings content into the conventions' shape. The runtime gates it, copies it safely and bounds it.
import { type Message, toMessages, toOpenAIMessages, toParts } from "#shims/messages";
import type { Settings } from "./options.js";
import { attempt } from "./values.js";

/** One message or a list of them, in any known provider's shape. A function is called only if content is captured. */
export type Messages = unknown;

const UNREADABLE: Message = { role: "user", parts: [{ type: "text", content: "[Unreadable]" }] };

/** One by one, so that a message which cannot be read does not take the others with it. */
function reshape({ writesAg2Python }: Settings, message: unknown, extras?: Partial<Message>): object[] {
  const convert = (messages: Message[]) => (writesAg2Python ? toOpenAIMessages(messages) : messages);
  return attempt(() => convert(toMessages([message]).map((read) => ({ ...read, ...extras })))) ?? convert([UNREADABLE]);
}

export function inputMessages(settings: Settings, messages: Messages): object[] | undefined {
  const given = typeof messages === "function" ? messages() : messages;
  if (given === undefined || given === null) return undefined;
  const list = [given].flat().flatMap((message) => reshape(settings, message));
  return list.length > 0 ? list : undefined;
}

/** `reasons` are matched by position. `otherwise` is for a message that has none, since the conventions require one. */
export function outputMessages(
  settings: Settings,
  messages: readonly unknown[],
  reasons: readonly string[],
  otherwise: string,
): object[] | undefined {
  const list = messages.flatMap((message, index) =>
    reshape(settings, message, { role: "assistant", finish_reason: reasons[index] ?? otherwise }),
  );
  return list.length > 0 ? list : undefined;
}

/** Instructions come as text, as blocks, or as messages that hold either. */
export function systemInstructions(system: unknown): object[] | undefined {
  if (!system) return undefined;
  const isMessage = (item: unknown) => typeof item === "object" && item !== null && ("role" in item || "parts" in item);
  return [system].flat().flatMap((item) => (isMessage(item) ? (toMessages([item])[0]?.parts ?? []) : toParts(item)));
}
