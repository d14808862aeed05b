import { type Attributes, INVALID_SPAN_CONTEXT, type Tracer, trace } from "@opentelemetry/api";
import { ATTR_GEN_AI_OPERATION_NAME, ATTR_GEN_AI_TOOL_NAME, GEN_AI_PROVIDER_NAME_VALUE_ANTHROPIC } from "#conventions";
import { ANTHROPIC_CLIENT_SPAN, activeOperation, type MiddlewareOptions, TelemetryMiddleware } from "#middleware";
import { warnOnce } from "#runtime";
import { type ApiClient, type Body, type Resource, traceCopies, traceMethod } from "../api-client.js";

export interface AnthropicClient extends ApiClient {
  messages: Resource;
  beta?: { messages: Resource };
}

/** Traces this client's Messages API, the beta one included, and returns it. */
export function traceAnthropic<Client extends AnthropicClient>(
  client: Client,
  options: MiddlewareOptions = {},
): Client {
  return traceWith(client, new TelemetryMiddleware(options));
}

function traceWith<Client extends AnthropicClient>(client: Client, middleware: TelemetryMiddleware): Client {
  const start = (request: Body) =>
    middleware.startLlmCall({
      request,
      assumedProvider: GEN_AI_PROVIDER_NAME_VALUE_ANTHROPIC,
      baseUrl: client.baseURL,
    });

  alignOwnSpans(client);
  traceMethod(client.messages, "create", start);
  traceMethod(client.beta?.messages, "create", start);
  return traceCopies(client, (copy) => traceWith(copy, middleware));
}

interface Internals {
  _tracer?: Pick<Tracer, "startSpan">;
  openTelemetry?: { traces?: { enabled?: boolean } };
}

/** The client would write a second span for each call, with the same tokens. Its other spans stay. */
function alignOwnSpans(client: ApiClient & Internals): void {
  const tracer = client._tracer;
  if (!tracer) {
    if (client.openTelemetry?.traces?.enabled) {
      warnOnce("traceAnthropic cannot replace this client's own spans. Create it with `openTelemetry: false`.");
    }
    return;
  }
  // The client makes this span the parent of its HTTP request, so it answers with the ids of ours.
  const standIn = Object.assign(trace.wrapSpanContext(INVALID_SPAN_CONTEXT), {
    spanContext: () => activeOperation()?.span.otel.spanContext() ?? INVALID_SPAN_CONTEXT,
  });
  client._tracer = {
    startSpan(name, options, parent) {
      if (name === ANTHROPIC_CLIENT_SPAN) return standIn;
      return tracer.startSpan(conventionalName(options?.attributes) ?? name, options, parent);
    },
  };
}

/** The tool runner's spans have the conventions' attributes, but names of their own. */
function conventionalName(attributes: Attributes = {}): string | undefined {
  const { [ATTR_GEN_AI_OPERATION_NAME]: operation, [ATTR_GEN_AI_TOOL_NAME]: tool } = attributes;
  return operation ? [operation, tool].filter(Boolean).join(" ") : undefined;
}
