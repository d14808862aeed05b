import { A2A_METHOD_NAME_VALUE_GET_EXTENDED_AGENT_CARD, a2aClient } from "#conventions";
import { serverAt } from "#providers";
import { createTelemetry, type TelemetryOptions, warnOnce } from "#runtime";
import { carrierFor } from "../propagation.js";
import { traceMethods } from "./calls.js";
import { type AgentCard, cardFields, type Request, requestFields } from "./payloads.js";

/** The SDK's `Client`. */
export interface A2aClient {
  readonly protocolVersion: string;
  sendMessage(params: never, options?: never): Promise<unknown>;
}

interface Internals {
  agentCard?: AgentCard & { capabilities?: { extendedAgentCard?: boolean } };
  /** A tenant's transport has the real one as its `base`. */
  transport?: { endpoint?: string; base?: { endpoint?: string } };
}

interface RequestOptions {
  signal?: AbortSignal;
  /** They become HTTP headers, or gRPC metadata. */
  serviceParameters?: Record<string, string>;
}

/** Traces a client's calls, and sends the trace context with each. It gives back the same client. */
export function traceA2aClient<Client extends A2aClient>(client: Client, options?: TelemetryOptions): Client {
  const telemetry = createTelemetry(options);
  const internals = client as Internals;
  const endpoint = serverAt((internals.transport?.base ?? internals.transport)?.endpoint);

  traceMethods(client, "getAgentCard", (methodName, args) => {
    if (!internals.agentCard) warnOnce("This A2A client does not show its agent card, so its spans name no agent.");
    const asksForCard = methodName === A2A_METHOD_NAME_VALUE_GET_EXTENDED_AGENT_CARD;
    // Without an extended card, the client answers from memory.
    if (asksForCard && !internals.agentCard?.capabilities?.extendedAgentCard) return undefined;
    const given = args[asksForCard ? 0 : 1] as RequestOptions | undefined;
    const fields = {
      ...requestFields(methodName, asksForCard ? undefined : (args[0] as Request)),
      ...cardFields(internals.agentCard),
      ...endpoint,
      protocolVersion: client.protocolVersion,
    };
    const span = a2aClient.start(telemetry, fields, { signal: given?.signal });
    const sent = { ...given, serviceParameters: { ...given?.serviceParameters, ...carrierFor(span.context) } };
    return [span, asksForCard ? [sent, ...args.slice(1)] : [args[0], sent, ...args.slice(2)]];
  });
  return client;
}
