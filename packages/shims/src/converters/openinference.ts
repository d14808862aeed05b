import type { Draft } from "../draft.js";
import { parseJson } from "../json.js";
import { toMessages, toToolDefinitions } from "../messages/messages.js";
import { compact, type Fields, fieldsOf, textOf } from "../messages/shape.js";
import { createMove } from "../move.js";
import type { NamedConverter } from "./converter.js";
import { takeFinishReason } from "./dialects.js";
import { IndexedItem } from "./indexed.js";
import {
  INPUT_MESSAGES,
  OPERATION,
  OUTPUT_MESSAGES,
  PROVIDER,
  REQUEST_MODEL,
  STREAM,
  TOOL_ARGUMENTS,
  TOOL_DEFINITIONS,
  TOOL_RESULT,
} from "./keys.js";
import { withFinishReasons } from "./messages.js";

const KIND = "openinference.span.kind";

/** Chains, rerankers, guardrails and evaluators have no operation in the conventions. */
const OPERATIONS = new Map<unknown, string>(
  Object.entries({
    LLM: "chat",
    EMBEDDING: "embeddings",
    TOOL: "execute_tool",
    AGENT: "invoke_agent",
    RETRIEVER: "retrieval",
  }),
);

const PARAMETERS = Object.entries({
  temperature: "gen_ai.request.temperature",
  top_p: "gen_ai.request.top_p",
  top_k: "gen_ai.request.top_k",
  frequency_penalty: "gen_ai.request.frequency_penalty",
  presence_penalty: "gen_ai.request.presence_penalty",
  seed: "gen_ai.request.seed",
  max_tokens: "gen_ai.request.max_tokens",
  max_completion_tokens: "gen_ai.request.max_tokens",
  max_output_tokens: "gen_ai.request.max_tokens",
});

export const openInferenceOperation: NamedConverter = {
  summary: `${KIND} and llm.* → operation, provider and request`,
  up(draft) {
    const operation = OPERATIONS.get(draft.get(KIND));
    if (operation === undefined) return;
    const isCompletion = operation === "chat" && (draft.has("llm.prompts") || draft.has("llm.prompts.0.prompt.text"));
    draft.fill(OPERATION, isCompletion ? "text_completion" : operation);
    // Phoenix and Langfuse read the session from this key, so it stays.
    draft.fill("gen_ai.conversation.id", draft.text("session.id"));
    takeFinishReason(draft, "llm.finish_reason");
    convertProvider(draft);
    convertRequest(draft);
  },
};

/** `llm.provider` is who hosts the model, and `llm.system` whose API it is. */
function convertProvider(draft: Draft): void {
  if (draft.has(PROVIDER)) return;
  const byHost = draft.has("llm.provider") && draft.get("llm.system") !== "vertexai";
  draft.fill(PROVIDER, draft.take(byHost ? "llm.provider" : "llm.system"));
  if (draft.get("llm.system") === draft.get(PROVIDER)) draft.take("llm.system");
}

function convertRequest(draft: Draft): void {
  const parameters = fieldsOf(draft.json("llm.invocation_parameters"));
  for (const [name, key] of PARAMETERS) if (typeof parameters[name] === "number") draft.fill(key, parameters[name]);
  if (parameters.stream === true) draft.fill(STREAM, true);
  if (typeof parameters.model === "string") draft.fill(REQUEST_MODEL, parameters.model);

  // The one model name is the request's until a response gives another.
  const model = draft.text("llm.model_name");
  const key = draft.has(REQUEST_MODEL) && draft.get(REQUEST_MODEL) !== model ? "gen_ai.response.model" : REQUEST_MODEL;
  draft.fill(key, model);
  if (draft.get(key) === model) draft.take("llm.model_name");
}

const TOOL_MOVES = [createMove("input.value", TOOL_ARGUMENTS), createMove("output.value", TOOL_RESULT)];

export const openInferenceMessages: NamedConverter = {
  summary: "indexed llm.* keys → messages",
  content: true,
  up(draft) {
    if (draft.get(KIND) === "TOOL") for (const move of TOOL_MOVES) move(draft);
    const span = new IndexedItem(draft);
    const readMessages = (items: IndexedItem[]) => toMessages(items.map(readMessage));
    span.gather("llm.input_messages", INPUT_MESSAGES, readMessages);
    span.gather("llm.output_messages", OUTPUT_MESSAGES, (items) => withFinishReasons(readMessages(items), draft));
    span.gather("llm.tools", TOOL_DEFINITIONS, (items) => toToolDefinitions(items.map(readTool)));
  },
};

function readMessage(item: IndexedItem): Fields {
  const text = item.take("message.content");
  const blocks = item.items("message.contents").map(readBlock);
  const calls = item.items("message.tool_calls").map((call) => ({
    id: call.take("tool_call.id"),
    name: call.take("tool_call.function.name"),
    arguments: call.take("tool_call.function.arguments"),
  }));
  return compact({
    role: item.take("message.role") ?? (calls.length > 0 ? "assistant" : "user"),
    name: item.take("message.name"),
    content: blocks.length > 0 ? [...(text === undefined ? [] : [text]), ...blocks] : text,
    tool_call_id: item.take("message.tool_call_id"),
    tool_calls: calls,
  });
}

function readBlock(item: IndexedItem): Fields {
  const type = item.take("message_content.type");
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
