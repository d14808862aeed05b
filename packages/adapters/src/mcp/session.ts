import { type Attributes, type Context, context, type Span, trace } from "@opentelemetry/api";
import {
  ATTR_MCP_METHOD_NAME,
  type McpClientFields,
  mcpClientSessionDuration,
  mcpServerSessionDuration,
} from "#conventions";
import { errorType, type Telemetry } from "#runtime";
import { parseTraceparent } from "#runtime/envelopes";
import { carrierFor } from "../propagation.js";
import { type Exchange, startReceiving, startSending } from "./exchange.js";
import { type Call, fieldsOf, isCall, type Message, type RequestId, withMeta } from "./messages.js";
import { answered, CONNECTION_CLOSED, calledOff, type Outcome, type Side } from "./outcomes.js";
import { describeTransport, type McpTransport } from "./transport.js";

const CANCELLED = "notifications/cancelled";

/** A message to send in place of the original, in a context, with what to do when the transport has taken it. */
export interface Sending {
  message: Message;
  context: Context;
  sent?(): void;
  failed(error: unknown): void;
}

/** Pairs the requests on one connection with their responses. */
export class Session {
  readonly #telemetry: Telemetry;
  readonly #transport: McpTransport;
  readonly #network: Partial<McpClientFields>;
  /** Each side numbers its own requests. */
  readonly #pending: Record<Side, Map<RequestId | undefined, Exchange>> = { sender: new Map(), receiver: new Map() };
  #protocolVersion: string | undefined;
  #initialized: { side: Side; at: number } | undefined;

  constructor(telemetry: Telemetry, transport: McpTransport) {
    this.#telemetry = telemetry;
    this.#transport = transport;
    this.#network = describeTransport(transport);
  }

  send(message: Message): Sending | undefined {
    if (!isCall(message)) return this.#answer("receiver", message);
    if (isTracedAlready(message)) return undefined;
    const cancelled = this.#callOff("sender", message);
    const exchange = startSending(this.#telemetry, this.#fieldsOf(message), cancelled?.context);
    const traced = { message: withMeta(message, carrierFor(exchange.context)), context: exchange.context };
    const failure = (error: unknown) => ({ failure: errorType(error), error });
    if (message.id === undefined) {
      return { ...traced, sent: () => exchange.end({}), failed: (error) => exchange.end(failure(error)) };
    }
    this.#await("sender", message.id, exchange);
    return { ...traced, failed: (error) => this.#end("sender", message.id, failure(error)) };
  }

  /** Gives the context for the message's handler and, for a notification, its exchange to end. */
  receive(message: Message): { context: Context; delivered?(): void } | undefined {
    if (!isCall(message)) return this.#answer("sender", message);
    this.#callOff("receiver", message);
    const exchange = startReceiving(this.#telemetry, this.#fieldsOf(message), message.params?._meta);
    if (message.id === undefined) return { context: exchange.context, delivered: () => exchange.end({}) };
    this.#await("receiver", message.id, exchange);
    return { context: exchange.context };
  }

  close(): void {
    for (const side of ["sender", "receiver"] as const) {
      for (const id of this.#pending[side].keys()) this.#end(side, id, CONNECTION_CLOSED);
    }
    if (!this.#initialized) return;
    const duration = this.#initialized.side === "sender" ? mcpClientSessionDuration : mcpServerSessionDuration;
    const seconds = (performance.now() - this.#initialized.at) / 1000;
    duration.record(this.#telemetry, seconds, { ...this.#network, protocolVersion: this.#protocolVersion });
    this.#initialized = undefined;
  }

  #fieldsOf(call: Call): McpClientFields {
    const connection = { sessionId: this.#transport.sessionId, protocolVersion: this.#protocolVersion };
    return { ...this.#network, ...connection, ...fieldsOf(call) };
  }

  #await(side: Side, id: RequestId, exchange: Exchange): void {
    // A peer that uses an id twice gets one answer matched. The earlier span must still end.
    this.#end(side, id, { cancelled: true });
    this.#pending[side].set(id, exchange);
  }

  #answer(side: Side, response: Message): undefined {
    const method = this.#pending[side].get(response.id)?.method;
    if (!method) return;
    const outcome = answered(method, response, side);
    if (outcome.fields?.protocolVersion) {
      this.#protocolVersion = outcome.fields.protocolVersion;
      this.#initialized = { side, at: performance.now() };
    }
    this.#end(side, response.id, outcome);
  }

  #callOff(side: Side, call: Call): Exchange | undefined {
    return call.method === CANCELLED ? this.#end(side, call.params?.requestId, calledOff(call, side)) : undefined;
  }

  #end(side: Side, id: RequestId | undefined, outcome: Outcome): Exchange | undefined {
    const exchange = this.#pending[side].get(id);
    this.#pending[side].delete(id);
    exchange?.end(outcome);
    return exchange;
  }
}

/** Version 2's client starts its own span, and has put that span in the message before the transport sees it. */
function isTracedAlready({ method, params }: Call): boolean {
  const active = trace.getSpan(context.active()) as (Span & { attributes?: Attributes }) | undefined;
  return (
    active?.attributes?.[ATTR_MCP_METHOD_NAME] === method &&
    parseTraceparent(params?._meta?.traceparent)?.spanId === active.spanContext().spanId
  );
}
