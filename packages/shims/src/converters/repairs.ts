import { isMapping } from "#common";
import { listOf, toToolDefinitions } from "#providers";
import type { NamedConverter } from "./converter.js";
import { INSTRUCTIONS, TOOL_DEFINITIONS } from "./keys.js";

/** A list that was cut short is no plain text. */
const START_OF_LIST = /^\s*\[\s*[{"\]]/;

export const systemInstructions: NamedConverter = {
  summary: "instructions as plain text → parts",
  content: true,
  needs: [INSTRUCTIONS],
  up(draft) {
    const text = draft.text(INSTRUCTIONS);
    if (text !== undefined && /^\s*\[\s*\{/.test(text)) return;
    const items = text === undefined || START_OF_LIST.test(text) ? listOf(draft.json(INSTRUCTIONS)) : [text];
    if (!items.some((item) => typeof item === "string")) return;
    const parts = items.map((item) => (typeof item === "string" ? { type: "text", content: item } : item));
    draft.setJson(INSTRUCTIONS, parts);
  },
};

function isConventional(tool: unknown): boolean {
  return isMapping(tool) && "type" in tool && "name" in tool && !("input_schema" in tool || "inputSchema" in tool);
}

export const toolDefinitions: NamedConverter = {
  summary: "tool definitions → the conventions' shape",
  content: true,
  needs: [TOOL_DEFINITIONS],
  up(draft) {
    const given = listOf(draft.json(TOOL_DEFINITIONS));
    if (given.every(isConventional)) return;
    const tools = given.map((tool) => (typeof tool === "string" ? { name: tool } : tool));
    if (tools.every(isMapping)) draft.setJson(TOOL_DEFINITIONS, toToolDefinitions(tools));
  },
};
