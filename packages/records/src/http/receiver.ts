import { once } from "node:events";
import { type AddressInfo, createServer, type Socket } from "node:net";
import { setTimeout } from "node:timers/promises";
import { lazy, UserError } from "#common";
import { type Inbox, Refusal } from "./inbox.js";
import { serveHttp } from "./serve-http.js";

/** How long senders that are still connected at the end may go on. */
const GRACE_MS = 2000;
/** An HTTP/2 connection, and so one for gRPC, starts with `PRI *`. No HTTP/1 exporter's does. */
const HTTP_2_START = "PRI";
const TLS_START = 0x16;

/** One port that takes OTLP over both HTTP and gRPC. */
export class Receiver {
  readonly #inbox: Inbox;
  readonly #server = createServer((socket) => this.#accept(socket));
  readonly #connections = new Set<Socket>();
  readonly #http = lazy(() => serveHttp(this.#inbox));
  readonly #grpc = lazy(() => import("./serve-grpc.js").then(({ serveGrpc }) => serveGrpc(this.#inbox)));

  constructor(inbox: Inbox) {
    this.#inbox = inbox;
  }

  /** Gives the base URL. */
  async listen(port = 0, host = "127.0.0.1"): Promise<string> {
    await once(this.#server.listen(port, host), "listening").catch(({ code }) => {
      throw new UserError(`Port ${port} of ${host} cannot be listened on (${code}).`);
    });
    return `http://${host.includes(":") ? `[${host}]` : host}:${(this.#server.address() as AddressInfo).port}`;
  }

  /** Throws if something that arrived could not be saved. */
  async close(): Promise<void> {
    const deadline = performance.now() + GRACE_MS;
    // The first wait is for a connection that was opened just before the sender exited.
    do await setTimeout(10);
    while (this.#connections.size > 0 && performance.now() < deadline);
    const closed = once(this.#server.close(), "close");
    for (const socket of this.#connections) socket.destroy();
    // The requests that this cuts off are noticed a turn later.
    await closed.then(() => setTimeout(1));
    this.#inbox.failure.signal.throwIfAborted();
  }

  #accept(socket: Socket): void {
    this.#connections.add(socket);
    socket.once("close", () => this.#connections.delete(socket)).on("error", () => {});
    const route = () => {
      const start: Buffer | null = socket.read(HTTP_2_START.length);
      if (!start) return;
      socket.off("readable", route);
      if (start.length < HTTP_2_START.length) socket.destroy();
      else this.#serve(socket, start).catch((error) => this.#inbox.reject(error));
    };
    socket.on("readable", route);
  }

  async #serve(socket: Socket, start: Buffer): Promise<void> {
    if (start[0] === TLS_START) {
      socket.destroy();
      throw new Refusal(400, "the exporter spoke TLS; leave its endpoint and credentials to the environment");
    }
    socket.unshift(start);
    const serve = await (String(start) === HTTP_2_START ? this.#grpc() : this.#http());
    if (!socket.destroyed) serve(socket);
  }
}
