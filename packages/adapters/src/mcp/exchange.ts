import { type Context, context, ROOT_CONTEXT, SpanStatusCode, trace } from "@opentelemetry/api";
import {
  ATTR_ERROR_TYPE,
  ATTR_GEN_AI_OPERATION_NAME,
  ATTR_GEN_AI_TOOL_NAME,
  ATTR_JSONRPC_REQUEST_ID,
  ATTR_MCP_METHOD_NAME,
  ATTR_MCP_PROTOCOL_VERSION,
  ATTR_MCP_SESSION_ID,
  ATTR_NETWORK_TRANSPORT,
  GEN_AI_OPERATION_NAME_VALUE_EXECUTE_TOOL,
  type McpClientFields,
  mcpClient,
  mcpClientOperationDuration,
  mcpServer,
  mcpServerOperationDuration,
} from "#conventions";
import { activeOperation, ifOpen, TOOL_ERROR } from "#middleware";
import type { Telemetry } from "#runtime";
import { contextFrom } from "../propagation.js";
import type { RequestEnd } from "./outcomes.js";

/** One request or notification, as one side sees it. */
export interface Exchange {
  readonly method: string;
  readonly context: Context;
  end(outcome: RequestEnd): void;
}

type Ending = Omit<Exchange, "method">;
type Duration = typeof mcpClientOperationDuration;

export function startSending(telemetry: Telemetry, fields: McpClientFields, parent?: Context): Exchange {
  const ending = joinToolSpan(fields) ?? endingOf(mcpClient.start(telemetry, fields, { parent }));
  return timed(ending, fields, telemetry, mcpClientOperationDuration);
}

export function startReceiving(telemetry: Telemetry, fields: McpClientFields, meta: unknown): Exchange {
  // A long-lived stream delivers in the context in which it was opened. Once that span has ended, it is no one's cause.
  const isStale = (trace.getActiveSpan() as { ended?: boolean } | undefined)?.ended;
  const arrival = isStale ? ROOT_CONTEXT : context.active();
  const parent = contextFrom(meta, arrival);
  const ambient = trace.getSpanContext(arrival);
  const links = { transport: ambient?.spanId === trace.getSpanContext(parent)?.spanId ? undefined : ambient };
  const ending = endingOf(mcpServer.start(telemetry, fields, { parent, links }));
  return timed(ending, fields, telemetry, mcpServerOperationDuration);
}

function endingOf(span: ReturnType<typeof mcpClient.start | typeof mcpServer.start>): Ending {
  return {
    context: span.context,
    end({ fields, failure, error, cancelled }) {
      if (fields) span.set(fields);
      if (cancelled) span.cancel();
      if (failure) span.fail(error, { type: failure, exception: error instanceof Error });
      span.end();
    },
  };
}

function timed(ending: Ending, fields: McpClientFields, telemetry: Telemetry, duration: Duration): Exchange {
  const started = performance.now();
  return {
    method: fields.methodName,
    context: ending.context,
    end(outcome) {
      ending.end(outcome);
      const known = { ...fields, ...outcome.fields, ...outcome.labels };
      const labels = { ...known, resourceUri: undefined, errorType: outcome.failure };
      duration.record(telemetry, (performance.now() - started) / 1000, labels);
    },
  };
}

/** Frameworks put the server's name in front of its tools' names, as in `files__read`. */
function isNameFor(outer: unknown, name: string): boolean {
  return typeof outer === "string" && outer.endsWith(name) && /(^|[\W_])$/.test(outer.slice(0, -name.length));
}

/** If the running `execute_tool` span is this very call, that span takes the MCP attributes, and no other is made. */
function joinToolSpan(fields: McpClientFields): Ending | undefined {
  if (!fields.toolName) return undefined;
  const tool = ifOpen("tool", activeOperation());
  const span = tool?.span.otel ?? trace.getActiveSpan();
  const { attributes = {} } = (span ?? {}) as { attributes?: Record<string, unknown> };
  const isThisCall =
    attributes[ATTR_GEN_AI_OPERATION_NAME] === GEN_AI_OPERATION_NAME_VALUE_EXECUTE_TOOL &&
    isNameFor(attributes[ATTR_GEN_AI_TOOL_NAME], fields.toolName) &&
    !(ATTR_MCP_METHOD_NAME in attributes);
  if (!span?.isRecording() || !isThisCall) return undefined;

  span.setAttributes({
    [ATTR_MCP_METHOD_NAME]: fields.methodName,
    [ATTR_MCP_SESSION_ID]: fields.sessionId,
    [ATTR_MCP_PROTOCOL_VERSION]: fields.protocolVersion,
    [ATTR_JSONRPC_REQUEST_ID]: fields.jsonrpcRequestId,
    [ATTR_NETWORK_TRANSPORT]: fields.networkTransport,
  });
  return {
    context: trace.setSpan(context.active(), span),
    end({ failure }) {
      // Any other failure is thrown into the tool, which records it unless it recovers.
      if (failure !== TOOL_ERROR || !span.isRecording()) return;
      if (tool) tool.markFailed(failure);
      else span.setAttribute(ATTR_ERROR_TYPE, failure).setStatus({ code: SpanStatusCode.ERROR });
    },
  };
}
