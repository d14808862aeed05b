import { INVALID_SPAN_CONTEXT, type Tracer, trace } from "@opentelemetry/api";
import { GEN_AI_PROVIDER_NAME_VALUE_ANTHROPIC } from "#conventions";
import { ANTHROPIC_CLIENT_SPAN, activeOperation, type MiddlewareOptions, TelemetryMiddleware } from "#middleware";
import { type ApiClient, type Body, type Resource, traceCopies, traceCreate } from "../api-client.js";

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

  omitOwnMessageSpans(client);
  traceCreate(client.messages, start);
  traceCreate(client.beta?.messages, start);
  return traceCopies(client, (copy) => traceWith(copy, middleware));
}

/** The client would write a second span for each call, with the same tokens. Its other spans are left as they are. */
function omitOwnMessageSpans(client: ApiClient & { _tracer?: Pick<Tracer, "startSpan"> }): void {
  const tracer = client._tracer;
  if (!tracer) return;
  // The client makes this span the parent of its HTTP request, so it answers with the ids of ours.
  const standIn = Object.assign(trace.wrapSpanContext(INVALID_SPAN_CONTEXT), {
    spanContext: () => activeOperation()?.span.otel.spanContext() ?? INVALID_SPAN_CONTEXT,
  });
  client._tracer = {
    startSpan: (name, ...rest) => (name === ANTHROPIC_CLIENT_SPAN ? standIn : tracer.startSpan(name, ...rest)),
  };
}
