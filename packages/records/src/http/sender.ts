import { once } from "node:events";
import * as http from "node:http";
import * as https from "node:https";
import timers from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { printable } from "#common";
import { gather } from "../input/pieces.js";
import { isObject } from "../read/json.js";
import type { Destination } from "./destination.js";
import { CONTENT_TYPES, decodeBody, encodeBody, type Protocol, protocolOf } from "./encoding.js";

/** The statuses that the OTLP specification allows a client to retry. */
const RETRYABLE = [429, 502, 503, 504];
const NO_SUCH_PATH = [404, 405, 501];
const MAX_RETRIES = 5;
const FIRST_BACKOFF_MS = 250;
const MAX_RETRY_AFTER_MS = 120_000;
const MAX_ANSWER_BYTES = 4 << 20;
const MAX_MESSAGE_LENGTH = 300;

/** The back end did not take a request, and trying again would not help. */
export class SendFailure extends Error {}

/** The back end has nothing at that path. */
export class NoSuchPath extends SendFailure {}

/** What a back end said of a request that it took, perhaps in part. */
export interface Receipt {
  rejected: number;
  message: string;
}

interface Answer {
  status: number;
  headers: http.IncomingHttpHeaders;
  body: Buffer;
}

/** Sends export requests, one at a time. */
export class Sender {
  retries = 0;
  readonly #destination: Destination;
  #protocol: Protocol;
  /** The addresses that are still to be tried, or the one that has taken a request. */
  #urls: URL[];

  constructor(destination: Destination) {
    this.#destination = destination;
    this.#protocol = destination.protocol ?? "http/json";
    this.#urls = destination.urls;
  }

  /** The URL without what may be secret in it. */
  get name(): string {
    const { origin, pathname } = this.#urls[0] as URL;
    return origin + pathname;
  }

  async send(request: string): Promise<Receipt> {
    const answer = await this.#postWithRetries(
      encodeBody(`${this.#destination.signal}Request`, request, this.#protocol),
    );
    const { status } = answer;
    if (status >= 200 && status < 300) {
      this.#urls = this.#urls.slice(0, 1);
      const { rejected, message } = receiptOf(answer);
      return { rejected, message: this.#quotable(message) };
    }
    const isUnknown = NO_SUCH_PATH.includes(status);
    if (isUnknown && this.#urls.length > 1) this.#urls = this.#urls.slice(1);
    else if (status === 415 && !this.#destination.protocol && this.#protocol === "http/json")
      this.#protocol = "http/protobuf";
    else throw new (isUnknown ? NoSuchPath : SendFailure)(describeRefusal(status, this.#quotable(messageOf(answer))));
    return this.send(request);
  }

  async #postWithRetries(plain: Uint8Array): Promise<Answer> {
    const body = this.#destination.gzip ? gzipSync(plain) : plain;
    for (let retry = 0; ; retry++, this.retries++) {
      const backoff = FIRST_BACKOFF_MS * 2 ** retry * (0.8 + Math.random() * 0.4);
      const answer = await this.#post(body).catch((error: NodeJS.ErrnoException) => {
        if (retry === MAX_RETRIES || !mayPass(error)) throw new SendFailure(describeFault(error));
      });
      const wait = Math.max(backoff, retryAfterMs(answer?.headers["retry-after"]));
      const isFinal = retry === MAX_RETRIES || wait > MAX_RETRY_AFTER_MS;
      if (answer && (isFinal || !RETRYABLE.includes(answer.status))) return answer;
      await timers.setTimeout(wait);
    }
  }

  /** Redirects are not followed, since the headers would go with them. */
  async #post(body: Uint8Array): Promise<Answer> {
    const { headers, gzip, timeoutMs } = this.#destination;
    const url = this.#urls[0] as URL;
    const request = (url.protocol === "https:" ? https : http).request(url, {
      method: "POST",
      signal: AbortSignal.timeout(timeoutMs),
      headers: {
        "user-agent": "spanwright",
        ...headers,
        "content-type": CONTENT_TYPES[this.#protocol],
        ...(gzip && { "content-encoding": "gzip" }),
      },
    });
    // An error after the answer has begun also ends the answer's stream, and is met there.
    request.on("error", () => {});
    const [response] = (await once(request.end(body), "response")) as [http.IncomingMessage];
    return {
      status: response.statusCode ?? 0,
      headers: response.headers,
      body: await gather(response, MAX_ANSWER_BYTES),
    };
  }

  /** What a back end said, cut short and without the headers' values: some quote the key that they refuse. */
  #quotable(text: string): string {
    const secrets = Object.values(this.#destination.headers).flatMap((value) => value.split(" ").slice(-1));
    const safe = secrets.reduce((rest, secret) => (secret.length > 3 ? rest.replaceAll(secret, "…") : rest), text);
    return safe.trim().slice(0, MAX_MESSAGE_LENGTH);
  }
}

function receiptOf({ headers, body }: Answer): Receipt {
  if (headers["content-type"]?.startsWith("text/html") && body.length > 0) {
    throw new SendFailure("it answered with a web page, so this is not its OTLP/HTTP address");
  }
  const response = decodeBody("Response", body, protocolOf(headers["content-type"]));
  const partial = response?.partialSuccess ?? response?.partial_success;
  if (!isObject(partial)) return { rejected: 0, message: "" };
  const rejected = Number(Object.entries(partial).find(([field]) => field.startsWith("rejected"))?.[1]) || 0;
  return { rejected, message: String(partial.errorMessage ?? partial.error_message ?? "") };
}

const CHECK_KEY = "Check the key in OTEL_EXPORTER_OTLP_HEADERS, or in OTEL_EXPORTER_OTLP_TRACES_HEADERS if that is set";
const ADVICE: Record<number, string> = {
  401: CHECK_KEY,
  403: CHECK_KEY,
  404: "Check the endpoint's path",
  413: "Use a smaller --batch-size",
};

function messageOf({ headers, body }: Answer): string {
  const type = headers["content-type"];
  return String(
    type?.startsWith("text/plain") ? body : (decodeBody("RpcStatus", body, protocolOf(type))?.message ?? ""),
  );
}

function describeRefusal(status: number, said: string): string {
  const advice = status >= 300 && status < 400 ? "Redirects are not followed: give the final URL" : ADVICE[status];
  const detail = said ? `: ${printable(said)}` : "";
  return `it answered ${status} ${http.STATUS_CODES[status] ?? ""}${detail}${advice ? `. ${advice}` : ""}`;
}

/** A dropped connection or a timeout may pass. A wrong name, certificate or protocol will not. */
function mayPass({ code = "" }: NodeJS.ErrnoException): boolean {
  return /^(ABORT_ERR|E(CONN\w+|PIPE|TIMEDOUT|AI_AGAIN|\w+UNREACH))$/.test(code);
}

function describeFault({ code, message }: NodeJS.ErrnoException): string {
  if (code === "ABORT_ERR") return "it did not answer in time (see OTEL_EXPORTER_OTLP_TIMEOUT)";
  if (code?.startsWith("HPE_")) return "it does not speak HTTP/1. Is this its gRPC port? OTLP/HTTP is usually on 4318";
  return `it could not be reached (${message.trim() || code})`;
}

/** The header holds seconds or a date. */
function retryAfterMs(header = ""): number {
  return (/^\d+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now()) || 0;
}
