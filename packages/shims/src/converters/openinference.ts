import type { ValueType } from "#model";
import { fieldsOf } from "#providers";
import { cast } from "../cast.js";
import { createMove } from "../move.js";
import type { Draft } from "../span-draft.js";
import type { NamedConverter } from "./converter.js";
import { takeFinishReason } from "./dialects.js";
import { AGENT_NAME, CHOICE_COUNT, OPERATION, PROVIDER, REQUEST_MODEL, RESPONSE_MODEL, STREAM } from "./keys.js";

export const KIND = "openinference.span.kind";
export const INVOCATION_PARAMETERS = "llm.invocation_parameters";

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

/** Each key with its type, and the providers' names for it. */
const PARAMETERS: [key: string, type: ValueType, ...names: string[]][] = [
  [REQUEST_MODEL, "string", "model"],
  [CHOICE_COUNT, "int", "n", "candidate_count"],
  ["gen_ai.request.temperature", "double", "temperature"],
  ["gen_ai.request.top_p", "double", "top_p"],
  ["gen_ai.request.top_k", "double", "top_k"],
  ["gen_ai.request.frequency_penalty", "double", "frequency_penalty"],
  ["gen_ai.request.presence_penalty", "double", "presence_penalty"],
  ["gen_ai.request.seed", "int", "seed"],
  ["gen_ai.request.max_tokens", "int", "max_tokens", "max_completion_tokens", "max_output_tokens"],
  ["gen_ai.request.stop_sequences", "string[]", "stop", "stop_sequences"],
  ["gen_ai.request.encoding_formats", "string[]", "encoding_format"],
];

export const openInferenceOperation: NamedConverter = {
  summary: `${KIND} and llm.* → operation, provider and request`,
  up(draft, { exact = false }) {
    const operation = OPERATIONS.get(draft.get(KIND));
    if (operation === undefined) return;
    const hasPrompts = draft.has("llm.prompts") || draft.has("llm.prompts.0.prompt.text");
    const isCompletion = operation === "chat" && hasPrompts && !draft.has("llm.input_messages.0.message.role");
    draft.fill(OPERATION, isCompletion ? "text_completion" : operation);
    // Phoenix and Langfuse read the session from this key, so it stays.
    draft.fill("gen_ai.conversation.id", draft.text("session.id"));
    takeFinishReason(draft, "llm.finish_reason");
    convertProvider(draft);
    convertParameters(draft, exact);
    convertModel(draft);
    if (operation === "invoke_agent") draft.fill(AGENT_NAME, agentInName(draft));
  },
};

/** An agent's span is named after the agent and a method: `triage.run`, or in CrewAI the graph's node and more. */
function agentInName(draft: Draft): string | undefined {
  const node = draft.text("graph.node.id");
  if (node && `${draft.name}.`.startsWith(`${node}.`)) return node;
  return /^(.+)\.run$/s.exec(draft.name)?.[1];
}

/** `llm.provider` is who hosts the model, and `llm.system` whose API it is. */
function convertProvider(draft: Draft): void {
  if (draft.has(PROVIDER)) return;
  const byHost = draft.has("llm.provider") && draft.get("llm.system") !== "vertexai";
  draft.fill(PROVIDER, draft.take(byHost ? "llm.provider" : "llm.system"));
  if (draft.get("llm.system") === draft.get(PROVIDER)) draft.take("llm.system");
}

function convertParameters(draft: Draft, exact: boolean): void {
  const parameters = fieldsOf(draft.json(INVOCATION_PARAMETERS) ?? draft.json("embedding.invocation_parameters"));
  for (const [key, type, ...names] of PARAMETERS) {
    for (const name of names) draft.fill(key, cast(parameters[name], type, exact));
  }
  if (parameters.stream === true) draft.fill(STREAM, true);
}

const MODEL_NAME = "llm.model_name";
const toRequestModel = createMove(MODEL_NAME, REQUEST_MODEL);
const toResponseModel = createMove(MODEL_NAME, RESPONSE_MODEL);

/** The one model name is the request's until a response gives another. */
function convertModel(draft: Draft): void {
  const differs = draft.has(REQUEST_MODEL) && draft.get(REQUEST_MODEL) !== draft.get(MODEL_NAME);
  (differs ? toResponseModel : toRequestModel)(draft);
}
