import { context } from "@opentelemetry/api";
import { attempt, createTelemetry, shared, type TelemetryOptions } from "#runtime";
import { replaceMethod } from "#runtime/watch";
import type { Message } from "./messages.js";
import { Session } from "./session.js";
import type { McpTransport } from "./transport.js";

export type { McpTransport } from "./transport.js";

const traced = shared("mcp.transports", () => new WeakSet<McpTransport>());

/**
 * Traces the requests and notifications that cross a transport of `@modelcontextprotocol/sdk` 1.x, for a client or a
 * server. It gives back the same transport, to connect to.
 */
export function traceMcp<Transport extends McpTransport>(transport: Transport, options?: TelemetryOptions): Transport {
  if (traced.has(transport)) return transport;
  if (typeof transport?.send !== "function") {
    throw new TypeError("traceMcp takes a transport, as in client.connect(traceMcp(transport)).");
  }
  const session = new Session(createTelemetry(options), transport);
  traced.add(transport);
  traceSending(transport, session);
  traceReceiving(transport, session);
  // Only version 2 tells a transport which protocol versions it supports, as it connects.
  const tell = transport.setSupportedProtocolVersions?.bind(transport);
  replaceMethod<McpTransport, "setSupportedProtocolVersions">(transport, "setSupportedProtocolVersions", (versions) => {
    session.isVersion2 = true;
    tell?.(versions);
  });
  return transport;
}

function traceSending(transport: McpTransport, session: Session): void {
  const send = transport.send.bind(transport);
  replaceMethod(transport, "send", (message, options) => {
    const sending = attempt(() => session.send(message));
    if (!sending) return send(message, options);
    return context
      .with(sending.context, async () => send(sending.message as never, options))
      .then(sending.delivered, (error) => {
        sending.failed?.(error);
        throw error;
      });
  });
}

function traceReceiving(transport: McpTransport, session: Session): void {
  // The SDK's handler calls any that was there before it, so one message may come through here twice.
  let handling: Message | undefined;
  const wrapHandlers = () => {
    const { onmessage, onclose } = transport;
    transport.onmessage = (message, extra) => {
      const outer = handling;
      const receiving = message === outer ? undefined : attempt(() => session.receive(message));
      handling = message;
      try {
        context.with(receiving?.context ?? context.active(), () => onmessage?.(message, extra));
      } finally {
        handling = outer;
        attempt(() => receiving?.delivered?.());
      }
    };
    transport.onclose = () => {
      attempt(() => session.close());
      onclose?.();
    };
  };

  if (transport.onmessage) wrapHandlers();
  // The SDK installs its handlers and then starts the transport.
  const start = transport.start.bind(transport);
  replaceMethod(transport, "start", () => {
    wrapHandlers();
    return start();
  });
}
