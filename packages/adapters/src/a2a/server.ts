import { type Context, context, trace } from "@opentelemetry/api";
import { a2aServer } from "#conventions";
import { createTelemetry, type TelemetryOptions, warnOnce } from "#runtime";
import { contextFrom } from "../propagation.js";
import { type CallSpan, traceMethods } from "./calls.js";
import { type AgentCard, cardFields, type Request, reasonOf, requestFields } from "./payloads.js";

/** The SDK's `A2ARequestHandler`. */
export interface A2aRequestHandler {
  getAgentCard(): Promise<unknown>;
  sendMessage(params: never, context: never): Promise<unknown>;
}

interface Executor {
  execute(request: { contextId: string; context: ServerCall }, ...rest: unknown[]): Promise<void>;
  cancelTask(...args: unknown[]): Promise<void>;
}

/** What `DefaultRequestHandler` holds. Other handlers do without. */
interface Internals {
  agentCard?: AgentCard;
  agentExecutor?: Executor;
}

interface ServerCall {
  requestedVersion?: string;
  state?: Map<string, unknown>;
}

const spans = new WeakMap<ServerCall, CallSpan>();

/** Traces the calls that a request handler serves, each within its caller's trace. It gives back the same handler. */
export function traceA2aServer<Handler extends A2aRequestHandler>(
  handler: Handler,
  options?: TelemetryOptions,
): Handler {
  const telemetry = createTelemetry(options);
  const internals = handler as Internals;
  const isNew = traceMethods(handler, "getAuthenticatedExtendedAgentCard", (methodName, args) => {
    const [request, call] = args as [Request, ServerCall | undefined];
    const fields = {
      ...requestFields(methodName, request),
      ...cardFields(internals.agentCard),
      protocolVersion: call?.requestedVersion,
    };
    const span = a2aServer.start(telemetry, fields, { parent: parentFor(call) });
    if (call) spans.set(call, span);
    return [span, args];
  });
  if (isNew && internals.agentExecutor) internals.agentExecutor = traceExecutor(internals.agentExecutor);
  if (handler.constructor?.name === "DefaultRequestHandler" && !internals.agentExecutor) {
    warnOnce("This A2A handler does not show its executor, so its spans lack new contexts' ids and executors' errors.");
  }
  return handler;
}

/** Where HTTP instrumentation has already joined the caller's trace, its span is the nearer parent. */
function parentFor(call: ServerCall | undefined): Context {
  const received = contextFrom(call?.state?.get("headers"));
  const ambient = trace.getSpanContext(context.active());
  return ambient && ambient.traceId === trace.getSpanContext(received)?.traceId ? context.active() : received;
}

/** The handler makes up the id of a new context. The executor is the first to learn it, in time for the spans below. */
function traceExecutor(executor: Executor): Executor {
  const execute: Executor["execute"] = async (request, ...rest) => {
    const span = spans.get(request.context);
    span?.set({ conversationId: request.contextId });
    try {
      await executor.execute(request, ...rest);
    } catch (error) {
      // The handler turns this into a failed task, and so would hide it.
      span?.fail(error, { type: reasonOf(error) });
      throw error;
    }
  };
  return { execute, cancelTask: (...args) => executor.cancelTask(...args) };
}
