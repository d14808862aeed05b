import {
  asOneAnswer,
  compact,
  type Fields,
  fieldsOf,
  listOf,
  type Message,
  parseArguments,
  textOf,
  toToolDefinitions,
} from "#providers";
import { parseJson } from "../json.js";
import { createMove } from "../move.js";
import type { SpanDraft } from "../span-draft.js";
import type { NamedConverter } from "./converter.js";
import { IndexedItem } from "./indexed.js";
import {
  AGENT_NAME,
  CHOICE_COUNT,
  INPUT_MESSAGES,
  OPERATION,
  OUTPUT_MESSAGES,
  TOOL_ARGUMENTS,
  TOOL_DEFINITIONS,
  TOOL_RESULT,
} from "./keys.js";
import { isFree, withFinishReasons } from "./messages.js";
import { wholeMessages } from "./reshaping.js";

const KIND = "openinference.span.kind";
const INVOCATION_PARAMETERS = "llm.invocation_parameters";

/** An agent's span begins with its name, which CrewAI also gives as the graph's node, and LangChain in the metadata. */
export const openInferenceAgent: NamedConverter = {
  summary: `${AGENT_NAME} from graph.node.id or metadata`,
  up(draft) {
    const node = draft.get(KIND) === "AGENT" ? draft.text("graph.node.id") : undefined;
    // A role from CrewAI's YAML files ends in a newline, which only some of its spans' names leave out.
    const startsWith = (name: string) => `${draft.name}.`.startsWith(`${name}.`);
    if (node && [node, node.trim()].some(startsWith)) draft.fill(AGENT_NAME, node.trim());
    if (!draft.text("metadata")?.includes('"lc_agent_name"')) return;
    // Every span below a LangChain agent has its name too, so only the span's own name tells the agent's chain.
    if (fieldsOf(draft.json("metadata")).lc_agent_name !== draft.name) return;
    draft.fill(OPERATION, "invoke_agent");
    draft.fill(AGENT_NAME, draft.name);
  },
};

const MOVES_BY_KIND = new Map<unknown, ReturnType<typeof createMove>[]>([
  ["TOOL", [createMove("input.value", TOOL_ARGUMENTS), createMove("output.value", TOOL_RESULT)]],
  ["RETRIEVER", [createMove("input.value", "gen_ai.retrieval.query.text")]],
]);

export const openInferenceMessages: NamedConverter = {
  summary: "indexed llm.* keys → messages",
  content: true,
  up(draft) {
    for (const move of MOVES_BY_KIND.get(draft.get(KIND)) ?? []) move(draft);
    const span = new IndexedItem(draft);
    span.gather("llm.input_messages", INPUT_MESSAGES, (items) => wholeMessages(items.map(readMessage), draft));
    span.gather("llm.output_messages", OUTPUT_MESSAGES, (items) => readAnswers(items, draft));
    span.gather("llm.tools", TOOL_DEFINITIONS, (items) => toToolDefinitions(items.map(readTool)));
    span.gather("retrieval.documents", "gen_ai.retrieval.documents", (items) => items.map(readDocument));
    if (draft.get(OPERATION) === "text_completion") convertCompletion(draft, span);
  },
};

function convertCompletion(draft: SpanDraft, span: IndexedItem): void {
  if (draft.has("llm.prompts") && isFree(draft, "llm.prompts", INPUT_MESSAGES)) {
    draft.setJson(INPUT_MESSAGES, wholeMessages(listOf(draft.take("llm.prompts")), draft));
  }
  span.gather("llm.prompts", INPUT_MESSAGES, (items) => {
    const prompts = items.map((item) => item.take("prompt.text"));
    return wholeMessages(prompts, draft);
  });
  span.gather("llm.choices", OUTPUT_MESSAGES, (items) => {
    const choices = items.map((item) => ({ role: "assistant", content: item.take("completion.text") }));
    return withFinishReasons(wholeMessages(choices, draft), draft);
  });
}

/** Where one choice was asked for, several messages are the items of one answer, as in OpenAI's Responses API. */
function readAnswers(items: IndexedItem[], draft: SpanDraft): unknown[] {
  const messages: Message[] = wholeMessages(items.map(readMessage), draft);
  const isOneChoice = draft.has(INVOCATION_PARAMETERS) && (draft.get(CHOICE_COUNT) ?? 1) === 1;
  const areItems = isOneChoice && messages.length > 1 && messages.every(({ role }) => role === "assistant");
  return withFinishReasons(areItems ? [asOneAnswer(messages)] : messages, draft);
}

function readMessage(item: IndexedItem): Fields {
  const text = item.take("message.content");
  const blocks = item.items("message.contents").map(readBlock);
  const inBlocks = new Set(blocks.flatMap(({ id }) => id ?? []));
  const calls = [...item.items("message.tool_calls").map(readCall), ...readFunctionCall(item)];
  return compact({
    role: item.take("message.role") ?? (calls.length > 0 ? "assistant" : "user"),
    name: item.take("message.name"),
    content: blocks.length > 0 ? [...listOf(text), ...blocks] : text,
    tool_call_id: item.take("message.tool_call_id"),
    // Anthropic's calls are listed twice: in their place among the blocks, and here.
    tool_calls: calls.filter(({ id }) => !inBlocks.has(id as string)),
  });
}

function readCall(item: IndexedItem): Fields {
  return {
    id: item.take("tool_call.id"),
    name: item.take("tool_call.function.name"),
    arguments: item.take("tool_call.function.arguments"),
  };
}

function readFunctionCall(item: IndexedItem): Fields[] {
  const name = item.take("message.function_call_name");
  return name === undefined ? [] : [{ name, arguments: item.take("message.function_call_arguments_json") }];
}

function readBlock(item: IndexedItem): Fields {
  const type = item.take("message_content.type");
  if (item.get("tool_call.function.name") !== undefined) return { type: "function_call", ...readCall(item) };
  const image = item.take("message_content.image.image.url");
  if (image !== undefined) return { type: "image_url", image_url: image };
  const text = item.take("message_content.text");
  return text === undefined ? { type } : { type: type === "reasoning" ? type : "text", text };
}

function readTool(item: IndexedItem): object | undefined {
  const tool = parseJson(textOf(item.get("tool.json_schema")));
  if (tool) item.take("tool.json_schema");
  return tool;
}

function readDocument(item: IndexedItem): Fields {
  return compact({
    id: textOf(item.take("document.id")) || undefined,
    score: item.take("document.score"),
    content: item.take("document.content"),
    metadata: parseArguments(item.take("document.metadata")),
  });
}
