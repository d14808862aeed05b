import { conflictBetween, moveWord } from "../move.js";
import type { Draft } from "../span-draft.js";
import type { NamedConverter } from "./converter.js";
import { ERROR_TYPE, EXECUTE_TOOL, OPERATION, SYSTEM, TOOL_NAME } from "./keys.js";

const RESPONSE_FORMAT = "gen_ai.openai.request.response_format";
const OUTPUT_TYPE = "gen_ai.output.type";
const OUTPUT_TYPES = new Map<unknown, string>([
  ["text", "text"],
  ["json_object", "json"],
  ["json_schema", "json"],
]);

export const responseFormat: NamedConverter = {
  summary: `${RESPONSE_FORMAT} → ${OUTPUT_TYPE}`,
  up(draft) {
    const type = OUTPUT_TYPES.get(draft.get(RESPONSE_FORMAT));
    if (type === undefined) return;
    if (!moveWord(draft, RESPONSE_FORMAT, OUTPUT_TYPE, type)) {
      draft.observe("conflict", conflictBetween(RESPONSE_FORMAT, OUTPUT_TYPE));
    }
  },
  // `json` stands for two older values, and the other types have none.
  down(draft) {
    if (draft.get(OUTPUT_TYPE) !== "text" || draft.get(SYSTEM) !== "openai") return;
    moveWord(draft, OUTPUT_TYPE, RESPONSE_FORMAT, "text");
  },
};

export const operationFromName: NamedConverter = {
  summary: `${OPERATION} from a tool span's name`,
  up(draft) {
    if (draft.name === EXECUTE_TOOL || draft.name.startsWith(`${EXECUTE_TOOL} `)) draft.fill(OPERATION, EXECUTE_TOOL);
  },
};

export const toolNameFromName: NamedConverter = {
  summary: `${TOOL_NAME} from the span's name`,
  up(draft) {
    if (!draft.name.startsWith(`${EXECUTE_TOOL} `)) return;
    draft.fill(TOOL_NAME, draft.name.slice(EXECUTE_TOOL.length).trim() || undefined);
  },
};

const CALLER_ERRORS = ["-32700", "-32600", "-32601", "-32602", "-32002"];

function statusCodeKey(draft: Draft): string {
  return draft.text("rpc.status_code") === undefined ? "rpc.response.status_code" : "rpc.status_code";
}

function callerError(draft: Draft): string | undefined {
  if (draft.kind !== "SERVER" || !draft.has("mcp.method.name")) return undefined;
  const code = draft.get(statusCodeKey(draft));
  return CALLER_ERRORS.find((known) => known === code);
}

export const mcpCallerErrors: NamedConverter = {
  summary: "an MCP caller's error is no failure of the server",
  up(draft) {
    const code = callerError(draft);
    if (code === undefined || draft.status !== "ERROR" || draft.get(ERROR_TYPE) !== code) return;
    moveWord(draft, ERROR_TYPE, statusCodeKey(draft), code);
    draft.update("status", "UNSET");
  },
  down(draft) {
    const code = callerError(draft);
    if (code === undefined || draft.status !== "UNSET") return;
    draft.fill(ERROR_TYPE, code);
    draft.update("status", "ERROR");
  },
};
