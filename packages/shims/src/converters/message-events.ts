import { isMapping } from "#common";
import type { AttributeDraft, Draft } from "../draft.js";
import { parseJson } from "../json.js";
import { toMessages } from "../messages/messages.js";
import { type Fields, fieldsOf, listOf, textOf } from "../messages/shape.js";
import type { NamedConverter } from "./converter.js";
import { INPUT_MESSAGES, OUTPUT_MESSAGES } from "./keys.js";
import { isFree, withFinishReasons } from "./messages.js";

function writeMessages(draft: Draft, key: string, messages: unknown[]): void {
  const reshaped = toMessages(messages);
  draft.setJson(key, key === OUTPUT_MESSAGES ? withFinishReasons(reshaped, draft) : reshaped);
}

/** OpenAI's messages or choices as JSON were only recommended, so any other text is one message. */
function readContent(text: string, role: string): unknown[] {
  const items = listOf(parseJson(text)).map((item) => (isMapping(item) && item.message ? fromChoice(item) : item));
  const areMessages = items.length > 0 && items.every((item) => isMapping(item) && "role" in item);
  return areMessages ? items : [{ role, content: text }];
}

function fromChoice({ message, index: _, ...choice }: Fields): Fields {
  return { role: "assistant", ...choice, ...fieldsOf(message) };
}

const CONTENT_KEYS = [
  { from: "gen_ai.prompt", to: INPUT_MESSAGES, role: "user" },
  { from: "gen_ai.completion", to: OUTPUT_MESSAGES, role: "assistant" },
];

export const contentEvents: NamedConverter = {
  summary: "gen_ai.prompt and gen_ai.completion → messages",
  content: true,
  up(draft) {
    for (const { from, to, role } of CONTENT_KEYS) {
      const holders = [draft, ...draft.eventAttributes].filter((holder) => holder.text(from) !== undefined);
      if (holders.length === 0 || !isFree(draft, from, to)) continue;
      const texts = new Set(holders.map((holder) => holder.take(from) as string));
      writeMessages(
        draft,
        to,
        [...texts].flatMap((text) => readContent(text, role)),
      );
      draft.removeEvents(holders.filter(({ attributes }) => Object.keys(attributes).length === 0));
    }
  },
};

const CHOICE = "gen_ai.choice";
const MESSAGE_EVENT = /^gen_ai\.(system|user|assistant|tool)\.message$/;

/** A span event has no body, so libraries write it as one JSON attribute, or field by field. */
function bodyOf(event: AttributeDraft): Fields {
  const whole = event.json("gen_ai.event.content");
  if (isMapping(whole)) return whole;
  const { attributes } = event;
  const message = event.json("message") ?? (attributes.message && { content: attributes.message });
  return { ...attributes, message, tool_calls: event.json("tool_calls") };
}

export const messageEvents: NamedConverter = {
  summary: "one event for each message → messages",
  content: true,
  up(draft) {
    if (draft.events.length === 0) return;
    const events = draft.eventAttributes.map((event, index) => ({ event, name: draft.events[index]?.name ?? "" }));
    const inputs = events.filter(({ name }) => MESSAGE_EVENT.test(name));
    const choices = events.filter(({ name }) => name === CHOICE);

    if (inputs.length > 0 && isFree(draft, "gen_ai.*.message events", INPUT_MESSAGES)) {
      const messages = inputs.map(({ event, name }) => {
        const { id, ...body } = bodyOf(event);
        const role = name.split(".")[1];
        return { role, ...body, tool_call_id: role === "tool" ? id : undefined };
      });
      writeMessages(draft, INPUT_MESSAGES, messages);
      draft.removeEvents(inputs.map(({ event }) => event));
    }
    if (choices.length > 0 && isFree(draft, `${CHOICE} events`, OUTPUT_MESSAGES)) {
      const bodies = choices
        .map(({ event }) => bodyOf(event))
        .sort((a, b) => Number(textOf(a.index)) - Number(textOf(b.index)));
      writeMessages(draft, OUTPUT_MESSAGES, bodies.map(fromChoice));
      draft.removeEvents(choices.map(({ event }) => event));
    }
  },
};
