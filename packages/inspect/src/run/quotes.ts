// An envelope's span never holds what was said, but the models on either side of it may.
import { spanIn, spansBelow } from "./places.js";
import type { ChatMessage, Message, Run, SpanPlace, Trace } from "./types.js";

const QUOTE_LENGTH = 160;

/** Gives each message the text that its recipient's model read, or else the answer of the turn that sent it. */
export function quoteMessages({ traces, channels }: Run): void {
  const envelopeOf = ({ envelope }: Message) => spanIn(traces, envelope).envelope;
  for (const { messages } of channels) {
    const byId = new Map(messages.map((message) => [envelopeOf(message)?.id, message]));
    byId.delete(undefined);
    const replyKey = (message: Message) => `${envelopeOf(message)?.causeId} ${message.from}`;
    // A turn may send several messages, and its answer is the last.
    const lastReplies = new Map(messages.map((message) => [replyKey(message), message]));
    for (const message of messages) {
      const cause = lastReplies.get(replyKey(message)) === message ? byId.get(envelopeOf(message)?.causeId) : undefined;
      const sender = cause?.turns.findLast((turn) => spanIn(traces, turn).agentName === message.from);
      const heard = message.turns.map((turn) => textOf(chatsIn(traces, turn)[0]?.findLast(isPrompt))).find(Boolean);
      const text = heard ?? (sender && textOf(chatsIn(traces, sender).at(-1)?.findLast(isAnswer)));
      if (text) message.text = quote(text, message.from);
    }
  }
}

const isPrompt = ({ direction, role }: ChatMessage) => direction === "input" && role === "user";
const isAnswer = ({ direction }: ChatMessage) => direction === "output";

/** The messages of a turn, or else of each of its own model calls. */
function chatsIn(traces: Trace[], place: SpanPlace): ChatMessage[][] {
  const turn = spanIn(traces, place);
  if (turn.messages?.some(isPrompt) && turn.messages.some(isAnswer)) return [turn.messages];
  const isOwn = (agent: string | undefined) => agent === undefined || agent === turn.agentName;
  const calls = spansBelow(traces, place).filter(({ role, groups }) => role === "model_call" && isOwn(groups?.agent));
  return [turn, ...calls].flatMap(({ messages }) => (messages?.length ? [messages] : []));
}

function textOf(message: ChatMessage | undefined): string | undefined {
  return message?.parts
    .flatMap(({ kind, text }) => (kind === "text" ? text : kind === "media" ? `[${text}]` : []))
    .join(" ");
}

/** One line, without the sender's name that AG2 puts before what a model reads. */
function quote(text: string, sender: string): string {
  const prefix = `[${sender}]: `;
  const line = text
    .slice(text.startsWith(prefix) ? prefix.length : 0)
    .trim()
    .replace(/\s+/g, " ");
  return line.length > QUOTE_LENGTH ? `${line.slice(0, QUOTE_LENGTH).replace(/\p{Surrogate}$/u, "")}…` : line;
}
