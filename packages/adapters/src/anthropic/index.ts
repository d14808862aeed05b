import { GEN_AI_PROVIDER_NAME_VALUE_ANTHROPIC } from "#conventions";
import { type MiddlewareOptions, TelemetryMiddleware } from "#middleware";
import { type ApiClient, type Body, type Resource, traceCopies, traceCreate } from "../api-client.js";

export interface AnthropicClient extends ApiClient {
  messages: Resource;
  beta?: { messages: Resource };
  _tracer?: unknown;
}

/** Traces this client's Messages API, the beta one included, and returns it. */
export function traceAnthropic<Client extends AnthropicClient>(
  client: Client,
  options: MiddlewareOptions = {},
): Client {
  return trace(client, new TelemetryMiddleware(options));
}

function trace<Client extends AnthropicClient>(client: Client, middleware: TelemetryMiddleware): Client {
  const start = (request: Body) =>
    middleware.startLlmCall({
      request,
      assumedProvider: GEN_AI_PROVIDER_NAME_VALUE_ANTHROPIC,
      baseUrl: client.baseURL,
    });

  /** The client would write a span of its own for the call, with the same tokens. Its other calls keep theirs. */
  function withoutOwnSpan(create: () => unknown): unknown {
    const tracer = client._tracer;
    if (!tracer) return create();
    client._tracer = undefined;
    try {
      return create();
    } finally {
      client._tracer = tracer;
    }
  }

  traceCreate(client.messages, start, withoutOwnSpan);
  traceCreate(client.beta?.messages, start, withoutOwnSpan);
  return traceCopies(client, (copy) => trace(copy, middleware));
}
