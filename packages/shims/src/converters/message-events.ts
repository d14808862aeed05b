import { isMapping } from "#common";
import { compact, type Fields, fieldsOf, listOf, textOf } from "#providers";
import type { AttributeDraft } from "../draft.js";
import { parseJson } from "../json.js";
import type { SpanDraft } from "../span-draft.js";
import type { NamedConverter } from "./converter.js";
import { EXECUTE_TOOL, INPUT_MESSAGES, OPERATION, OUTPUT_MESSAGES, TOOL_NAME } from "./keys.js";
import { isFree, writeMessages } from "./messages.js";
import { readBlocks } from "./reshaping.js";

/** OpenAI's messages or choices as JSON were only recommended, so any other text is one message. */
function readContent(text: string, role: string): unknown[] {
  const value = parseJson(text);
  const list = isMapping(value) ? (value.messages ?? [value]) : value;
  const items = listOf(list).map((item) => (isMapping(item) && item.message ? fromChoice(item) : item));
  const areMessages = items.length > 0 && items.every((item) => isMapping(item) && "role" in item);
  return areMessages ? items : [{ role, content: readBlocks(text) }];
}

function fromChoice({ message, ...choice }: Fields): Fields {
  const fields = isMapping(message) ? message : compact({ content: readBlocks(message) });
  return { role: "assistant", ...choice, ...fields };
}

const CONTENT_KEYS = [
  { from: "gen_ai.prompt", event: "gen_ai.content.prompt", to: INPUT_MESSAGES, role: "user" },
  { from: "gen_ai.completion", event: "gen_ai.content.completion", to: OUTPUT_MESSAGES, role: "assistant" },
];

export const contentEvents: NamedConverter = {
  summary: "gen_ai.prompt and gen_ai.completion → messages",
  content: true,
  needs: CONTENT_KEYS.map(({ from }) => from),
  up(draft) {
    for (const { from, event, to, role } of CONTENT_KEYS) {
      const holders = [draft, ...draft.eventAttributes].filter((holder) => holder.text(from) !== undefined);
      if (holders.length === 0 || !isFree(draft, from, to)) continue;
      const texts = new Set(holders.map((holder) => holder.take(from) as string));
      const messages = [...texts].flatMap((text) => readContent(text, role));
      writeMessages(draft, to, messages);
      for (const { attributes, name } of eventsOf(draft)) if (name === event) draft.dropIfEmptied(attributes);
    }
  },
};

export const messagesFromText: NamedConverter = {
  summary: "a library's input and output → messages",
  content: true,
  up(draft, { options }) {
    const sides = [
      { from: options.input, to: INPUT_MESSAGES, role: "user" },
      { from: options.output, to: OUTPUT_MESSAGES, role: "assistant" },
    ];
    for (const { from, to, role } of sides) {
      if (typeof from !== "string" || draft.text(from) === undefined || !isFree(draft, from, to)) continue;
      writeMessages(draft, to, readContent(draft.take(from) as string, role));
    }
  },
};

const CHOICE = "gen_ai.choice";
const MESSAGE_EVENT = /^gen_ai\.(system|user|assistant|tool)\.message$/;
const WHOLE_BODY = "gen_ai.event.content";
const MESSAGE_FIELDS = ["role", "content", "tool_calls"];

export const messageEvents: NamedConverter = {
  summary: "one event for each message → messages",
  content: true,
  up(draft) {
    if (draft.events.length === 0) return;
    const events = eventsOf(draft);
    const inputs = events.filter(({ name }) => MESSAGE_EVENT.test(name));
    const choices = events.filter(({ name }) => name === CHOICE);

    if (inputs.length > 0 && isFree(draft, "gen_ai.*.message events", INPUT_MESSAGES)) {
      const messages = inputs.map(({ attributes, name }) => readInput(takeBody(attributes, draft), name, draft));
      writeMessages(draft, INPUT_MESSAGES, messages);
    }
    if (choices.length > 0 && isFree(draft, `${CHOICE} events`, OUTPUT_MESSAGES)) {
      const messages = choices
        .map(({ attributes }) => takeBody(attributes, draft))
        .sort((a, b) => Number(textOf(a.index)) - Number(textOf(b.index)))
        .flatMap((body) => readChoice(body, draft));
      writeMessages(draft, OUTPUT_MESSAGES, messages);
    }
  },
};

function eventsOf(draft: SpanDraft): { name: string; attributes: AttributeDraft }[] {
  return draft.eventAttributes.map((attributes, index) => ({ name: draft.events[index]?.name ?? "", attributes }));
}

/** A span event has no body, so libraries write it as one JSON attribute, or field by field. */
function takeBody(event: AttributeDraft, span: SpanDraft): Fields {
  const [whole, message, calls] = [event.json(WHOLE_BODY), event.json("message"), event.json("tool_calls")];
  const fields = new Map<string, unknown>();
  for (const key of Object.keys(event.attributes)) {
    const value = event.take(key);
    // Events repeat some of their span's attributes, such as the provider.
    if (value === span.get(key)) span.fill(key, value);
    else fields.set(key === WHOLE_BODY ? "content" : key.replace(/^message\./, ""), value);
  }
  span.dropIfEmptied(event);
  if (isMapping(whole)) fields.delete("content");
  if (isMapping(message) && MESSAGE_FIELDS.some((field) => field in message)) fields.set("message", message);
  if (calls) fields.set("tool_calls", calls);
  return { ...Object.fromEntries(fields), ...fieldsOf(whole) };
}

/** On a tool's own span, Strands writes the call as a tool message and the result as a choice. */
function isToolSpan(draft: SpanDraft): boolean {
  return draft.get(OPERATION) === EXECUTE_TOOL && draft.has(TOOL_NAME);
}

function readInput(body: Fields, eventName: string, draft: SpanDraft): Fields {
  const role = eventName.split(".")[1];
  if (role !== "tool") return { role, ...body, content: readBlocks(body.content) };
  const { id, content, ...rest } = body;
  if (!isToolSpan(draft)) return { role, tool_call_id: id, ...rest, content: readBlocks(content) };
  return { role, ...rest, content: [{ type: "function_call", id, name: draft.get(TOOL_NAME), arguments: content }] };
}

/** Strands also puts the results of the tools that an answer called into its choice. */
function readChoice({ "tool.result": results, ...choice }: Fields, draft: SpanDraft): Fields[] {
  const { id, ...rest } = choice;
  const answer = isToolSpan(draft) ? { ...fromChoice(rest), role: "tool", tool_call_id: id } : fromChoice(choice);
  return results === undefined ? [answer] : [answer, { role: "tool", content: readBlocks(results) }];
}
