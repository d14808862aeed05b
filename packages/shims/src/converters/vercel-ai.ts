import { fieldsOf, listOf, type Part, toParts, toToolDefinitions } from "#providers";
import { parseJson } from "../json.js";
import type { SpanDraft } from "../span-draft.js";
import type { NamedConverter } from "./converter.js";
import { INPUT_MESSAGES, INSTRUCTIONS, OUTPUT_MESSAGES, TOOL_DEFINITIONS } from "./keys.js";
import { isFree, readJson, withFinishReasons } from "./messages.js";
import { wholeMessages, withExtra } from "./reshaping.js";

const OPERATION_ID = "ai.operationId";

export const vercelMessages: NamedConverter = {
  summary: "ai.prompt and ai.response.* → messages",
  content: true,
  up(draft) {
    if (!draft.has(OPERATION_ID)) return;
    convertPrompt(draft, "ai.prompt");
    convertPrompt(draft, "ai.prompt.messages");
    convertResponse(draft);
    convertTools(draft);
  },
};

/** A model call has a list of messages; the outer span has what the application passed. */
function convertPrompt(draft: SpanDraft, key: string): void {
  const value = readJson(draft, key);
  if (!value || !isFree(draft, key, INPUT_MESSAGES)) return;
  const { system, instructions = system, prompt, messages = prompt } = fieldsOf(value);
  const history = Array.isArray(value) ? value : messages;
  if (history === undefined) return;
  draft.take(key);
  draft.setJson(INPUT_MESSAGES, wholeMessages(listOf(history), draft));
  const parts = listOf(instructions).flatMap((item) => withExtra(toParts(fieldsOf(item).content ?? item), item, draft));
  if (parts.length > 0 && isFree(draft, key, INSTRUCTIONS)) draft.setJson(INSTRUCTIONS, parts);
}

const TOOL_CALLS = "ai.response.toolCalls";
const TEXTS = [
  ["ai.response.reasoning", "reasoning"],
  ["ai.response.text", "text"],
  ["ai.response.object", "text"],
] as const;

function convertResponse(draft: SpanDraft): void {
  const calls = readJson(draft, TOOL_CALLS);
  const texts = TEXTS.filter(([key]) => draft.text(key) !== undefined);
  if ((!calls && texts.length === 0) || !isFree(draft, "ai.response.*", OUTPUT_MESSAGES)) return;
  const parts: Part[] = texts
    .map(([key, type]) => ({ type, content: draft.take(key) }))
    .filter(({ content }) => content);
  if (calls) draft.take(TOOL_CALLS);
  const callParts = listOf(calls).flatMap((call) =>
    withExtra(toParts({ ...fieldsOf(call), type: "tool-call" }), call, draft),
  );
  draft.setJson(OUTPUT_MESSAGES, withFinishReasons([{ role: "assistant", parts: [...parts, ...callParts] }], draft));
}

function convertTools(draft: SpanDraft): void {
  const key = "ai.prompt.tools";
  const tools = listOf(draft.get(key)).map((tool) => (typeof tool === "string" ? parseJson(tool) : undefined));
  if (tools.length === 0 || tools.includes(undefined) || !isFree(draft, key, TOOL_DEFINITIONS)) return;
  draft.take(key);
  draft.setJson(TOOL_DEFINITIONS, toToolDefinitions(tools.flat()));
}
