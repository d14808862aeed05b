import type { McpClientFields } from "#conventions";
import { TOOL_ERROR } from "#middleware";
import { MCP_CALLER_ERRORS } from "#model";
import { stringOf } from "#providers";
import type { Call, Message } from "./messages.js";

/** Whether this side sent the request or received it. MCP's client and server each do both. */
export type Side = "sender" | "receiver";

/** How a request or notification ended. An empty one is a success. */
export interface RequestEnd {
  fields?: Partial<McpClientFields>;
  /** The value of `error.type`. */
  failure?: string;
  /** What was thrown, or the error's text. Either is content. */
  error?: unknown;
  cancelled?: boolean;
  /** For metrics, in place of the name of a method, tool or prompt that may not exist: a peer can make up any number. */
  labels?: Partial<McpClientFields>;
}

const UNKNOWN_METHOD = -32601;
const NO_TARGET = { toolName: undefined, promptName: undefined };
const NO_METHOD = { ...NO_TARGET, methodName: "_OTHER" };

export function answered(method: string, { result, error }: Message, side: Side): RequestEnd {
  if (error) {
    const fields = { rpcStatusCode: String(error.code) };
    const callersFault = side === "receiver" && MCP_CALLER_ERRORS.includes(fields.rpcStatusCode);
    if (callersFault) return { fields, labels: error.code === UNKNOWN_METHOD ? NO_METHOD : NO_TARGET };
    return { fields, failure: fields.rpcStatusCode, error: stringOf(error.message) };
  }
  if (method === "initialize") return { fields: { protocolVersion: stringOf(result?.protocolVersion) } };
  if (method !== "tools/call") return {};
  if (result?.isError !== true) return { fields: { toolCallResult: result?.structuredContent ?? result?.content } };
  const message = Array.isArray(result.content) ? stringOf(result.content[0]?.text) : undefined;
  // `McpServer` reports an unknown tool as a failed call, not as a protocol error.
  const unrecognised = side === "receiver" && message?.startsWith("MCP error -32602");
  return { failure: TOOL_ERROR, error: message, labels: unrecognised ? NO_TARGET : undefined };
}

/** The SDK sends the same notification when a request times out and when its caller aborts it. */
export function calledOff({ params }: Call, side: Side): RequestEnd {
  const reason = stringOf(params?.reason);
  if (side === "receiver") return { cancelled: true };
  if (reason?.includes("Request timed out")) return { failure: "timeout", error: reason };
  return { failure: "AbortError", error: reason, cancelled: true };
}

export const CONNECTION_CLOSED: RequestEnd = { failure: "connection_closed" };
