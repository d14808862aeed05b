import { finishReason, providerName, Reply, serverAt, stringOf } from "#providers";
import { logFault } from "#runtime";
import { Operation } from "../operation.js";
import { type Settings, UNKNOWN } from "../options.js";

/** Where a call goes. */
export interface CallDestination {
  /** The middleware's `providerName` by default. */
  provider?: string | undefined;
  /** For adapters: the provider, unless the application or the address names another. */
  assumedProvider?: string | undefined;
  /** Only its host and port are recorded. */
  baseUrl?: string | undefined;
}

/** The conventions' name for a provider. */
export const knownAs = (word: unknown): string | undefined => stringOf(word) && providerName(word as string);

/** What is known of a call's provider, server and model, which may grow as other layers and the response tell more. */
export class Endpoint {
  /** The provider that the application named, and the best guess otherwise. */
  #named: string | undefined;
  #assumed: string | undefined;
  #server: ReturnType<typeof serverAt> = {};
  #model: string | undefined;

  learn(settings: Settings, { provider, assumedProvider, baseUrl }: CallDestination, model: string | undefined): this {
    if (baseUrl) this.#server = serverAt(baseUrl);
    this.#named = knownAs(provider) ?? settings.provider ?? this.#named;
    this.#assumed = this.#server.provider ?? this.#assumed ?? knownAs(assumedProvider);
    this.#model = model ?? this.#model;
    return this;
  }

  /** What the span and the metrics have in common. */
  fields(reply?: Reply) {
    const responseModel = stringOf(reply?.model);
    return {
      providerName: this.#named ?? this.#assumed ?? knownAs(reply?.provider) ?? reply?.format ?? UNKNOWN,
      requestModel: this.#model ?? responseModel,
      responseModel,
      serverAddress: this.#server.serverAddress,
      serverPort: this.#server.serverPort,
    };
  }
}

/** A request to a provider. Where two layers report one, the inner layer's response is the one that is read. */
export abstract class ProviderCall<Fields extends object> extends Operation<Fields> {
  protected reply = new Reply(this.span.capturing);
  /** Whether an operation inside it holds the answer, so that reading its own result would count the tokens twice. */
  protected answeredInside = false;

  /** Tells what is known of the reply so far, with the reader for its format. */
  readReply<Value>(reader: (reply: Reply, value: Value) => void, value: Value): void {
    if (!this.open || this.answeredInside) return;
    try {
      reader(this.reply, value);
    } catch (fault) {
      logFault(fault);
    }
    const { error, finishReasons } = this.reply;
    this.complete = finishReasons.length > 0;
    if (!error && !this.complete) return;
    const failing = finishReasons.find((reason) => stringOf(reason) && finishReason(reason) === "error");
    if (error || failing) this.markFailed(error?.message, error?.type ?? failing);
  }

  /** A guest that fails without being billed leaves room for another attempt. */
  protected override absorb(guest: this): void {
    super.absorb(guest);
    this.answeredInside = !(guest.failure || guest.cancelled) || guest.reply.counts !== undefined;
    this.reply = this.answeredInside || !this.open ? guest.reply : new Reply(this.span.capturing);
  }
}
