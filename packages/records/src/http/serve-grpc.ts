import type { Socket } from "node:net";
import * as grpc from "@grpc/grpc-js";
import { MAX_DOCUMENT_BYTES } from "../read/limits.js";
import { SIGNAL_NAMES, type SignalName } from "../signals.js";
import { type Inbox, Refusal } from "./inbox.js";

const SERVICES: Record<SignalName, string> = {
  traces: "trace.v1.TraceService",
  metrics: "metrics.v1.MetricsService",
  logs: "logs.v1.LogsService",
};
const UNREAD = `a gRPC request was cut off, over ${MAX_DOCUMENT_BYTES >> 20} MiB, or compressed with neither gzip nor deflate`;

const asItIs = (bytes: Buffer) => bytes;

/** Gives the way to serve OTLP/gRPC on a connection. */
export function serveGrpc(inbox: Inbox): (socket: Socket) => void {
  const server = new grpc.Server({
    "grpc.max_receive_message_length": MAX_DOCUMENT_BYTES,
    "grpc.enable_channelz": 0,
    interceptors: [(_, call) => noticingUnread(call, () => inbox.reject(new Refusal(400, UNREAD)))],
  });
  for (const signal of SIGNAL_NAMES) {
    const handle: grpc.handleUnaryCall<Buffer, Buffer> = ({ request }, answer) =>
      inbox.take(signal, request, "protobuf").then(
        () => answer(null, Buffer.alloc(0)),
        (error) => {
          const code = inbox.reject(error) < 500 ? grpc.status.INVALID_ARGUMENT : grpc.status.UNAVAILABLE;
          answer({ code, details: error.message });
        },
      );
    server.register(`/opentelemetry.proto.collector.${SERVICES[signal]}/Export`, handle, asItIs, asItIs, "unary");
  }
  const injector = server.createConnectionInjector(grpc.ServerCredentials.createInsecure());
  return (socket) => injector.injectConnection(socket);
}

/** The library turns some requests down by itself, and their calls end without a message. */
function noticingUnread(call: grpc.ServerInterceptingCallInterface, onUnread: () => void): grpc.ServerInterceptingCall {
  let isRead = false;
  return new grpc.ServerInterceptingCall(call, {
    start: (begin) =>
      begin({
        onReceiveMessage(message, next) {
          isRead = true;
          next(message);
        },
        onCancel: () => isRead || onUnread(),
      }),
  });
}
