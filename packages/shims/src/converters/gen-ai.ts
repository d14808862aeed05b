import type { Draft } from "../draft.js";
import { conflictBetween } from "../move.js";
import type { NamedConverter } from "./converter.js";
import { ERROR_TYPE, OPERATION, SYSTEM, TOOL_NAME } from "./keys.js";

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
    draft.fill(OUTPUT_TYPE, type);
    if (draft.get(OUTPUT_TYPE) === type) draft.take(RESPONSE_FORMAT);
    else draft.observe("conflict", conflictBetween(RESPONSE_FORMAT, OUTPUT_TYPE));
  },
  // `json` stands for two older values, and the other types have none.
  down(draft) {
    if (draft.get(OUTPUT_TYPE) !== "text" || draft.get(SYSTEM) !== "openai") return;
    draft.fill(RESPONSE_FORMAT, "text");
    if (draft.get(RESPONSE_FORMAT) === "text") draft.take(OUTPUT_TYPE);
  },
};

const EXECUTE_TOOL = "execute_tool";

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

function callerError(draft: Draft): string | undefined {
  if (draft.kind !== "SERVER" || !draft.has("mcp.method.name")) return undefined;
  const code = draft.text("rpc.status_code") ?? draft.text("rpc.response.status_code");
  return CALLER_ERRORS.find((known) => known === code);
}

export const mcpCallerErrors: NamedConverter = {
  summary: "an MCP caller's error is no failure of the server",
  up(draft) {
    const code = callerError(draft);
    if (code === undefined || draft.status !== "ERROR" || draft.get(ERROR_TYPE) !== code) return;
    draft.take(ERROR_TYPE);
    draft.update("status", "UNSET");
  },
  down(draft) {
    const code = callerError(draft);
    if (code === undefined || draft.status !== "UNSET") return;
    draft.fill(ERROR_TYPE, code);
    draft.update("status", "ERROR");
  },
};
