import { GEN_AI_OPERATION_NAME_VALUE_EXECUTE_TOOL, type McpClientFields } from "#conventions";
import { stringOf } from "#providers";

export type RequestId = string | number;

/** A JSON-RPC request, notification or response, as far as it is read. */
export interface Message {
  id?: RequestId;
  method?: string;
  params?: {
    _meta?: Record<string, unknown>;
    name?: unknown;
    arguments?: unknown;
    uri?: unknown;
    requestId?: RequestId;
    reason?: unknown;
  };
  result?: { isError?: unknown; content?: unknown; structuredContent?: unknown; protocolVersion?: unknown };
  error?: { code?: unknown; message?: unknown };
}

export type Call = Message & { method: string };

export const isCall = (message: Message): message is Call => typeof message.method === "string";

/** What a request or notification is about. */
export function fieldsOf({ id, method, params }: Call): McpClientFields {
  const fields: McpClientFields = { methodName: method, jsonrpcRequestId: id?.toString() };
  if (method === "tools/call") {
    fields.operationName = GEN_AI_OPERATION_NAME_VALUE_EXECUTE_TOOL;
    fields.toolName = stringOf(params?.name);
    fields.toolCallArguments = params?.arguments;
  } else if (method === "prompts/get") {
    fields.promptName = stringOf(params?.name);
    fields.promptVariables = params?.arguments;
  } else if (method.includes("resources/")) {
    fields.resourceUri = stringOf(params?.uri);
  }
  return fields;
}

/** A copy with the trace context in `params._meta`, beside whatever is there already. */
export function withMeta(call: Call, carrier: Record<string, string>): Call {
  if (Object.keys(carrier).length === 0) return call;
  return { ...call, params: { ...call.params, _meta: { ...call.params?._meta, ...carrier } } };
}
