import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { Socket } from "node:net";
import { unzipSync } from "node:zlib";
import { gather } from "../input/pieces.js";
import { MAX_DOCUMENT_BYTES } from "../read/limits.js";
import { SIGNAL_NAMES } from "../signals.js";
import { CONTENT_TYPES, encodeBody, type Protocol, protocolOf } from "./encoding.js";
import { type Inbox, Refusal } from "./inbox.js";

/** Gives the way to serve OTLP/HTTP on a connection. */
export function serveHttp(inbox: Inbox): (socket: Socket) => void {
  const server = createServer((request, response) => handle(request, response, inbox));
  // Closing an idle connection may cross with the next export, which not every exporter retries.
  server.keepAliveTimeout = 0;
  server.on("clientError", ({ rawPacket }: Error & { rawPacket?: Buffer }, socket) => {
    // Without a packet, a connection was only reset.
    if (rawPacket?.length) inbox.reject(new Refusal(400, "the request was not valid HTTP"));
    socket.destroy();
  });
  return (socket) => server.emit("connection", socket.resume());
}

async function handle(request: IncomingMessage, response: ServerResponse, inbox: Inbox): Promise<void> {
  const protocol = protocolOf(request.headers["content-type"]);
  const answer = (status: number, name: "Response" | "RpcStatus", message: object) => {
    const encoding = protocol ?? "http/json";
    response.writeHead(status, { "content-type": CONTENT_TYPES[encoding] });
    response.end(encodeBody(name, JSON.stringify(message), encoding));
  };
  try {
    await receive(request, protocol, inbox);
    answer(200, "Response", {});
  } catch (error) {
    answer(inbox.reject(error), "RpcStatus", { message: (error as Error).message });
  }
}

async function receive(request: IncomingMessage, protocol: Protocol | undefined, inbox: Inbox): Promise<void> {
  const body = await gather(request, MAX_DOCUMENT_BYTES).catch(() => {
    throw new Refusal(400, "the sender went away in the middle; flush before the program exits");
  });
  const path = request.url?.split("?")[0] ?? "";
  if (/^\/v1\w*\/profiles$/.test(path)) return;
  // An exporter of spans may have been given the address without a path, which suits gRPC too.
  const signal = path === "/" ? "traces" : SIGNAL_NAMES.find((name) => path === `/v1/${name}`);
  if (!signal) throw new Refusal(404, "the path was not /v1/traces, /v1/metrics or /v1/logs");
  if (request.method !== "POST") throw new Refusal(405, "the method was not POST");
  if (!protocol) throw new Refusal(415, "the content type was neither protobuf nor JSON");
  if (body.length > MAX_DOCUMENT_BYTES) throw tooLarge();
  await inbox.take(
    signal,
    unpack(body, request.headers["content-encoding"]),
    protocol === "http/json" ? "json" : "protobuf",
  );
}

const tooLarge = () => new Refusal(413, `the body was over ${MAX_DOCUMENT_BYTES >> 20} MiB`);

function unpack(body: Buffer, encoding = "identity"): Buffer {
  if (/^(identity|none|)$/i.test(encoding)) return body;
  if (!/^(gzip|deflate)$/i.test(encoding)) throw new Refusal(415, "the compression was neither gzip nor deflate");
  try {
    return unzipSync(body, { maxOutputLength: MAX_DOCUMENT_BYTES });
  } catch (error) {
    throw error instanceof RangeError ? tooLarge() : new Refusal(400, "the body could not be unpacked");
  }
}
