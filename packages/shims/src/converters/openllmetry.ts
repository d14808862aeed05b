import {
  asOneAnswer,
  compact,
  type Fields,
  fieldsOf,
  listOf,
  type Message,
  parseArguments,
  toToolDefinitions,
} from "#providers";
import { createMove } from "../move.js";
import type { SpanDraft } from "../span-draft.js";
import type { NamedConverter } from "./converter.js";
import { IndexedItem } from "./indexed.js";
import {
  FINISH_REASONS,
  INPUT_MESSAGES,
  OUTPUT_MESSAGES,
  TOOL_ARGUMENTS,
  TOOL_DEFINITIONS,
  TOOL_RESULT,
} from "./keys.js";
import { readBlocks, wholeMessages } from "./reshaping.js";

export const openLLMetryFinishReasons: NamedConverter = {
  summary: `indexed finish reasons → ${FINISH_REASONS}`,
  up(draft) {
    if (!draft.has("gen_ai.completion.0.finish_reason")) return;
    const items = new IndexedItem(draft).items("gen_ai.completion");
    const reasons = (items.some(isThinking) ? items.slice(0, 1) : items).map((choice) => choice.get("finish_reason"));
    if (reasons.every((reason) => typeof reason === "string")) draft.fill(FINISH_REASONS, reasons);
  },
};

const TOOL_MOVES = [
  createMove("traceloop.entity.input", TOOL_ARGUMENTS),
  createMove("traceloop.entity.output", TOOL_RESULT),
];

export const openLLMetryMessages: NamedConverter = {
  summary: "indexed gen_ai.prompt and gen_ai.completion keys → messages",
  content: true,
  up(draft) {
    if (draft.get("traceloop.span.kind") === "tool") for (const move of TOOL_MOVES) move(draft);
    addFunctionCalls(draft);
    const span = new IndexedItem(draft);
    span.gather("gen_ai.prompt", INPUT_MESSAGES, (items) => readMessages(items, "user", draft));
    span.gather("gen_ai.completion", OUTPUT_MESSAGES, (items) => readAnswers(items, draft));
    span.gather("llm.request.functions", TOOL_DEFINITIONS, (items) => toToolDefinitions(items.map(readFunction)));
  },
};

/** LiteLLM writes its answer as a message, but the answer's tool calls only as indexed keys. */
function addFunctionCalls(draft: SpanDraft): void {
  if (!draft.has("gen_ai.completion.0.function_call.name")) return;
  const [answer, ...others] = listOf(draft.json(OUTPUT_MESSAGES)).map(fieldsOf);
  const parts = listOf(answer?.parts);
  if (!answer || others.length > 0 || parts.some((part) => fieldsOf(part).type === "tool_call")) return;
  const calls = new IndexedItem(draft).items("gen_ai.completion").flatMap((item) => {
    const name = item.take("function_call.name");
    return name
      ? compact({ type: "tool_call", name, arguments: parseArguments(item.take("function_call.arguments")) })
      : [];
  });
  draft.setJson(OUTPUT_MESSAGES, [{ ...answer, parts: [...parts, ...calls] }]);
}

/** Anthropic's reasoning is listed as a choice of its own, beside the answer that it belongs to. */
function isThinking(item: IndexedItem): boolean {
  return item.get("role") === "thinking";
}

function readAnswers(items: IndexedItem[], draft: SpanDraft): unknown[] {
  const isOneAnswer = items.some(isThinking);
  const messages = readMessages(items, "assistant", draft);
  return isOneAnswer ? [asOneAnswer(messages)] : messages;
}

function readMessages(items: IndexedItem[], usualRole: string, draft: SpanDraft): Message[] {
  const sources = items.map((item) => readMessage(item, usualRole));
  return wholeMessages(sources, draft);
}

function readMessage(item: IndexedItem, usualRole: string): Fields {
  return compact({
    reasoning_content: item.take(isThinking(item) ? "content" : "reasoning"),
    role: item.take("role") ?? usualRole,
    content: readBlocks(item.take("content") ?? item.take("user")),
    refusal: item.take("refusal"),
    finish_reason: item.take("finish_reason"),
    tool_call_id: item.take("tool_call_id"),
    tool_calls: item
      .items("tool_calls")
      .map((call) => ({ id: call.take("id"), name: call.take("name"), arguments: call.take("arguments") })),
  });
}

function readFunction(item: IndexedItem): Fields {
  const schema = item.take("parameters") ?? item.take("arguments") ?? item.take("input_schema");
  return { name: item.take("name"), description: item.take("description"), parameters: parseArguments(schema) };
}
