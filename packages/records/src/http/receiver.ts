import { once } from "node:events";
import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import type { AddressInfo, Socket } from "node:net";
import { setTimeout } from "node:timers/promises";
import { unzipSync } from "node:zlib";
import { gather } from "../input/pieces.js";
import { MAX_DOCUMENT_BYTES, TooDeep } from "../read/limits.js";
import { Reading } from "../read/reading.js";
import { readText } from "../read/text.js";
import { CONTENT_TYPES, decodeBody, encodeBody, type Protocol, protocolOf, TRACES_PATH } from "./encoding.js";

const OTHER_SIGNAL_PATH = /^\/v1\w*\/(metrics|logs|profiles)$/;
/** How long senders that are still connected when the command ends may go on. */
const GRACE_MS = 2000;

class Refusal extends Error {
  readonly status: number;

  constructor(status: number, reason: string) {
    super(reason);
    this.status = status;
  }
}

/** An OTLP/HTTP endpoint on loopback, which hands on each request for spans as a line of OTLP/JSON. */
export class Receiver {
  spans = 0;
  /** How many requests were refused, by reason. */
  readonly refused = new Map<string, number>();
  /** What arrived besides spans. It is accepted, so that its exporters do not fail, and dropped. */
  readonly otherSignals = new Set<string>();
  readonly #save: (line: string) => Promise<void>;
  readonly #server: Server;
  readonly #handling = new Set<Promise<void>>();
  readonly #connections = new Set<Socket>();
  #failure: unknown;

  constructor(save: (line: string) => Promise<void>) {
    this.#save = save;
    this.#server = createServer((request, response) => {
      const handling = this.#handle(request, response).finally(() => this.#handling.delete(handling));
      this.#handling.add(handling);
    });
    // Closing an idle connection may cross with the next export, which not every exporter retries.
    this.#server.keepAliveTimeout = 0;
    this.#server.on("connection", (socket) => {
      this.#connections.add(socket.once("close", () => this.#connections.delete(socket)));
    });
    this.#server.on("clientError", (error: Error & { rawPacket?: Buffer }, socket) => {
      const reason = whyNotHttp(error.rawPacket);
      if (reason) this.#refuse(reason);
      socket.destroy();
    });
  }

  /** Gives the base URL. */
  async listen(): Promise<string> {
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
    return `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}`;
  }

  /** Throws if something that arrived could not be saved. */
  async close(): Promise<void> {
    const deadline = performance.now() + GRACE_MS;
    // The first wait is for a connection that was opened just before the sender exited.
    do await setTimeout(10);
    while (this.#connections.size + this.#handling.size > 0 && performance.now() < deadline);
    this.#server.close().closeAllConnections();
    await Promise.all(this.#handling);
    if (this.#failure) throw this.#failure;
  }

  async #handle(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const protocol = protocolOf(request.headers["content-type"]);
    const answer = (status: number, name: "Response" | "RpcStatus", message: object) => {
      const encoding = protocol ?? "http/json";
      response.writeHead(status, { "content-type": CONTENT_TYPES[encoding] });
      response.end(encodeBody(name, JSON.stringify(message), encoding));
    };
    try {
      await this.#receive(request, protocol);
      answer(200, "Response", {});
    } catch (error) {
      if (error instanceof Refusal) this.#refuse(error.message);
      else this.#failure ??= error;
      answer(error instanceof Refusal ? error.status : 500, "RpcStatus", { message: (error as Error).message });
    }
  }

  async #receive(request: IncomingMessage, protocol: Protocol | undefined): Promise<void> {
    const body = await gather(request, MAX_DOCUMENT_BYTES).catch(() => {
      throw new Refusal(400, "the sender went away in the middle; flush before the program exits");
    });
    if (body.length > MAX_DOCUMENT_BYTES) throw tooLarge();
    const path = request.url?.split("?")[0] ?? "";
    const signal = OTHER_SIGNAL_PATH.exec(path)?.[1];
    if (signal) return void this.otherSignals.add(signal);
    if (path !== TRACES_PATH) throw new Refusal(404, `the path was not ${TRACES_PATH}`);
    if (request.method !== "POST") throw new Refusal(405, "the method was not POST");
    if (!protocol) throw new Refusal(415, "the content type was neither protobuf nor JSON");
    const line = lineOf(unpack(body, request.headers["content-encoding"]), protocol);
    const spans = countSpans(line);
    if (spans > 0) await this.#save(`${line}\n`);
    this.spans += spans;
  }

  #refuse(reason: string): void {
    this.refused.set(reason, (this.refused.get(reason) ?? 0) + 1);
  }
}

function whyNotHttp(packet: Buffer | undefined): string | undefined {
  if (packet?.toString("latin1", 0, 12) === "PRI * HTTP/2") return "the exporter spoke gRPC; use the OTLP/HTTP one";
  if (packet?.[0] === 0x16) return "the exporter spoke TLS, as gRPC ones do; use the OTLP/HTTP one";
  // Without a packet, a connection was only reset.
  return packet?.length ? "the request was not valid HTTP" : undefined;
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

/** JSON is kept as it came, so that its faults are still there to be found. */
function lineOf(body: Buffer, protocol: Protocol): string {
  if (protocol === "http/json") return body.toString().replace(/[\r\n]\s*/g, "");
  const request = decodeBody("tracesRequest", body, protocol);
  if (!request) throw new Refusal(400, "the body was not OTLP protobuf");
  return JSON.stringify(request);
}

function countSpans(line: string): number {
  let spans = 0;
  const reading = new Reading(0, { record: () => spans++ }, {});
  try {
    readText(Buffer.from(line), 1, reading);
  } catch (error) {
    throw error instanceof TooDeep ? new Refusal(400, error.message) : error;
  }
  if (spans === 0 && reading.problems.length > 0) throw new Refusal(400, "the body was not OTLP/JSON for spans");
  return spans;
}
