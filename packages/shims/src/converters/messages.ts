import { isMapping, memoize } from "#common";
import { type Conventions, finishReason } from "#model";
import { listOf, type Message, type Part, textOf, toMessages, toOpenAIMessages } from "#providers";
import { isPlainJson, isStructure, stringifyJson } from "../json.js";
import { conflictBetween } from "../move.js";
import type { SpanDraft } from "../span-draft.js";
import type { NamedConverter } from "./converter.js";
import { FINISH_REASONS, INPUT_MESSAGES, OUTPUT_MESSAGES, TOOL_ARGUMENTS, TOOL_RESULT } from "./keys.js";
import { wholeMessages, withExtra } from "./reshaping.js";

/** A key's list or object. If it has a value of another sort, such as JSON that was cut short, that is reported. */
export function readJson(draft: SpanDraft, key: string): object | undefined {
  const value = draft.json(key);
  if (value === undefined && draft.has(key)) draft.reportBrokenJson(key);
  return value;
}

/** Whether a converter may move `from` to `to`, which it may not when the span has both. */
export function isFree(draft: SpanDraft, from: string, to: string): boolean {
  if (!draft.has(to)) return true;
  draft.observe("conflict", conflictBetween(from, to));
  return false;
}

/** Gives each message the finish reason at its position, if it has none and the two lists are of one length. */
export function withFinishReasons(messages: unknown[], draft: SpanDraft, spell = finishReason): unknown[] {
  const reasons = listOf(draft.get(FINISH_REASONS));
  if (reasons.length !== messages.length) return messages;
  const filled = messages.map((message, index) => {
    const reason = reasons[index];
    const lacksReason = isMapping(message) && "parts" in message && (message.finish_reason ?? null) === null;
    return lacksReason && typeof reason === "string" ? { ...message, finish_reason: spell(reason) } : message;
  });
  return filled.some((message, index) => message !== messages[index]) ? filled : messages;
}

export function writeMessages(draft: SpanDraft, key: string, messages: unknown[]): void {
  const reshaped = wholeMessages(messages, draft);
  draft.setJson(key, key === OUTPUT_MESSAGES ? withFinishReasons(reshaped, draft) : reshaped);
}

/** Up to 1.41 an output message must have a finish reason, even where none was recorded. */
const NO_FINISH_REASON = "unknown";

function hasParts(message: unknown): message is Message {
  return isMapping(message) && Array.isArray(message.parts) && message.parts.every(isMapping);
}

const [ROLE_FIELD, PARTS_FIELD, REASON_FIELD] = [/"role"\s*:/g, /"parts"\s*:/g, /"finish_reason"\s*:\s*"/g];

/** Whether JSON text has one field wherever it has another, which spares parsing most messages. */
function hasAsMany(text: string | undefined, field: RegExp, other: RegExp): boolean {
  const count = text?.match(other)?.length;
  return count !== undefined && text?.match(field)?.length === count;
}

export const openAIMessages: NamedConverter = {
  summary: "messages in OpenAI's shape → role and parts",
  content: true,
  needs: [INPUT_MESSAGES, OUTPUT_MESSAGES],
  up(draft) {
    for (const key of [INPUT_MESSAGES, OUTPUT_MESSAGES]) {
      if (hasAsMany(draft.text(key), PARTS_FIELD, ROLE_FIELD)) continue;
      const messages = listOf(readJson(draft, key));
      if (!messages.every(hasParts)) writeMessages(draft, key, messages);
    }
  },
  down(draft) {
    for (const key of [INPUT_MESSAGES, OUTPUT_MESSAGES]) {
      const messages = listOf(readJson(draft, key));
      if (messages.length === 0 || !messages.every(hasParts)) continue;
      const reasons = key === OUTPUT_MESSAGES ? listFinishReasons(messages, draft) : [];
      const reshaped = messages.flatMap((message) => {
        const written = toOpenAIMessages(toMessages([message]), stringifyJson);
        return withExtra(written, message, draft, { finish_reasons: reasons });
      });
      draft.setJson(key, reshaped, "text");
    }
  },
};

/** The span's finish reasons, which are its messages' own if it had none. */
function listFinishReasons(messages: Message[], draft: SpanDraft): unknown[] {
  const own = messages.map(({ finish_reason }) => finish_reason);
  if (!own.every((reason) => typeof reason === "string")) return [];
  if (own.every((reason) => reason === NO_FINISH_REASON)) return own;
  draft.fill(FINISH_REASONS, own);
  return listOf(draft.get(FINISH_REASONS));
}

export const messageFinishReasons: NamedConverter = {
  summary: `finish_reason in output messages → ${FINISH_REASONS}`,
  content: true,
  needs: [OUTPUT_MESSAGES],
  up(draft) {
    const messages = listOf(draft.json(OUTPUT_MESSAGES));
    if (messages.length === 0 || !messages.every(hasParts)) return;
    const own = messages.map(({ finish_reason }) => textOf(finish_reason));
    const reasons = listFinishReasons(messages, draft).map(textOf);
    if (reasons.length === 0) return;
    if (reasons.map(finishReason).join() !== own.map(finishReason).join()) {
      return draft.observe("conflict", conflictBetween("finish_reason in output messages", FINISH_REASONS));
    }
    // Another spelling of the same reason stays, since the list could not give it back.
    if (reasons.join() !== own.join()) return;
    draft.setJson(
      OUTPUT_MESSAGES,
      messages.map(({ finish_reason: _, ...message }) => message),
    );
  },
  down: (draft, context) => requiredFinishReasons.up(draft, context),
};

export const requiredFinishReasons: NamedConverter = {
  summary: "output messages get a finish_reason",
  content: true,
  needs: [OUTPUT_MESSAGES],
  up(draft) {
    if (hasAsMany(draft.text(OUTPUT_MESSAGES), REASON_FIELD, PARTS_FIELD)) return;
    const messages = listOf(draft.json(OUTPUT_MESSAGES));
    const filled = withFinishReasons(messages, draft, (reason) => reason).map((message) =>
      hasParts(message) && (message.finish_reason ?? null) === null
        ? { ...message, finish_reason: NO_FINISH_REASON }
        : message,
    );
    if (filled.some((message, index) => message !== messages[index])) draft.setJson(OUTPUT_MESSAGES, filled);
  },
};

function hasResult(part: Part): boolean {
  return part.type === "tool_call_response" && "result" in part && !("response" in part);
}

function withResponse(part: Part): Part {
  const { result, ...rest } = part;
  return hasResult(part) ? { ...rest, response: result } : part;
}

export const toolResponses: NamedConverter = {
  summary: "result → response in tool responses",
  content: true,
  needs: [INPUT_MESSAGES],
  up(draft) {
    if (draft.text(INPUT_MESSAGES)?.includes('"result"') === false) return;
    const messages = listOf(draft.json(INPUT_MESSAGES));
    if (!messages.every(hasParts) || !messages.some(({ parts }) => parts.some(hasResult))) return;
    const corrected = messages.map((message) => ({ ...message, parts: message.parts.map(withResponse) }));
    draft.setJson(INPUT_MESSAGES, corrected);
  },
};

/** A tool's arguments and result may be plain text, so failing to parse them is no fault. */
const TOOL_VALUES = [TOOL_ARGUMENTS, TOOL_RESULT];

const keysWithSchemas = memoize(({ model }: Conventions) =>
  model.attributes
    .filter(({ id, type, jsonSchema }) => type === "any" && jsonSchema && id.startsWith("gen_ai."))
    .map(({ id }) => id)
    .filter((key) => !TOOL_VALUES.includes(key)),
);

export const structuredValues: NamedConverter = {
  summary: "JSON text → structured values",
  content: true,
  up(draft, { conventions, structured, exact }) {
    if (!structured) return;
    const write = (key: string, value: object | undefined) => {
      if (value !== undefined && (exact || isPlainJson(value))) draft.setJson(key, value, "structure");
    };
    for (const key of keysWithSchemas(conventions)) write(key, readJson(draft, key));
    for (const key of TOOL_VALUES) write(key, draft.json(key));
  },
  down(draft, { conventions }) {
    for (const key of [...keysWithSchemas(conventions), ...TOOL_VALUES]) {
      const value = draft.get(key);
      if (isStructure(value)) draft.setJson(key, value, "text");
    }
  },
};
