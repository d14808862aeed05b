import { type Context, context } from "@opentelemetry/api";
import { type McpClientFields, mcpClientSessionDuration, mcpServerSessionDuration } from "#conventions";
import { errorType, type Telemetry } from "#runtime";
import { carrierFor } from "../propagation.js";
import { type Exchange, startReceiving, startSending } from "./exchange.js";
import { type Call, fieldsOf, isCall, type Message, type RequestId, withMeta } from "./messages.js";
import { answered, CONNECTION_CLOSED, calledOff, type RequestEnd, type Side } from "./outcomes.js";
import { describeTransport, type McpTransport } from "./transport.js";
import { isSentTraced, noticingSpan } from "./version-2.js";

const CANCELLED = "notifications/cancelled";

/** The context in which to pass a message on, with what to do when it has been taken. */
interface Delivery {
  context: Context;
  /** To send in place of the original. */
  message?: Message;
  delivered?(): void;
  failed?(error: unknown): void;
}

/** Pairs the requests on one connection with their responses. */
export class Session {
  /** Whether the SDK that is connected can trace itself. */
  isVersion2 = false;
  readonly #telemetry: Telemetry;
  readonly #transport: McpTransport;
  readonly #network: Partial<McpClientFields>;
  /** Each side numbers its own requests. */
  readonly #pending: Record<Side, Map<RequestId | undefined, Exchange>> = { sender: new Map(), receiver: new Map() };
  #protocolVersion: string | undefined;
  #initialized: { side: Side; at: number } | undefined;
  /** Starts the span of the call that version 2 is being given, unless it has started its own. */
  #startIfUntraced: (() => void) | undefined;

  constructor(telemetry: Telemetry, transport: McpTransport) {
    this.#telemetry = telemetry;
    this.#transport = transport;
    this.#network = describeTransport(transport);
  }

  send(message: Message): Delivery | undefined {
    // An unknown method is refused before its delivery has returned.
    this.#startIfUntraced?.();
    if (!isCall(message)) return this.#answer("receiver", message);
    if (isSentTraced(message)) return undefined;
    const cancelled = this.#callOff("sender", message);
    const exchange = startSending(this.#telemetry, this.#fieldsOf(message), cancelled?.context);
    const traced = { message: withMeta(message, carrierFor(exchange.context)), context: exchange.context };
    const failure = (error: unknown) => ({ failure: errorType(error), error });
    if (message.id === undefined) {
      return { ...traced, delivered: () => exchange.end({}), failed: (error) => exchange.end(failure(error)) };
    }
    this.#await("sender", message.id, exchange);
    return { ...traced, failed: (error) => this.#end("sender", message.id, failure(error)) };
  }

  receive(message: Message): Delivery | undefined {
    if (!isCall(message)) return this.#answer("sender", message);
    this.#callOff("receiver", message);
    return this.isVersion2 ? this.#receiveWatching(message) : this.#receiveNow(message);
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

  #receiveNow(call: Call): Delivery {
    const exchange = startReceiving(this.#telemetry, this.#fieldsOf(call), call.params?._meta);
    if (call.id === undefined) return { context: exchange.context, delivered: () => exchange.end({}) };
    this.#await("receiver", call.id, exchange);
    return { context: exchange.context };
  }

  /** The handler runs a moment after the delivery, so its context can still become that of our span. */
  #receiveWatching(call: Call): Delivery {
    let current = context.active();
    this.#startIfUntraced = context.bind(current, () => {
      this.#startIfUntraced = undefined;
      const receiving = this.#receiveNow(call);
      current = receiving.context;
      receiving.delivered?.();
    });
    const leaveToVersion2 = () => {
      this.#startIfUntraced = undefined;
    };
    const noticing = noticingSpan(call.method, () => current, leaveToVersion2);
    return { context: noticing, delivered: () => this.#startIfUntraced?.() };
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

  #end(side: Side, id: RequestId | undefined, outcome: RequestEnd): Exchange | undefined {
    const exchange = this.#pending[side].get(id);
    this.#pending[side].delete(id);
    exchange?.end(outcome);
    return exchange;
  }
}
