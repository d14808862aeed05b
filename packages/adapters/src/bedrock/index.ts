import { GEN_AI_PROVIDER_NAME_VALUE_AWS_BEDROCK } from "#conventions";
import { type Embeddings, type LlmCall, type MiddlewareOptions, TelemetryMiddleware } from "#middleware";
import { parseBody, readBedrockUsage } from "#providers";
import { attempt, errorType } from "#runtime";
import { type Method, replaceMethod } from "#runtime/watch";

/** A `BedrockRuntimeClient`, or a `BedrockRuntime`. */
export interface BedrockClient {
  middlewareStack: { add(middleware: never, options: never): void };
  send(command: never, options?: never): unknown;
}

interface Sending {
  input: { modelId?: string; body?: unknown };
  request: { protocol?: string; hostname?: string; port?: number };
}

interface Sent {
  output: unknown;
  response?: { headers?: Record<string, string> };
}

const MODEL_CALL = /^(Converse(Stream)?|InvokeModel(WithResponseStream)?)Command$/;

/** Traces this client's Converse and InvokeModel calls, streamed or not, and returns it. */
export function traceBedrock<Client extends BedrockClient>(client: Client, options: MiddlewareOptions = {}): Client {
  const middleware = new TelemetryMiddleware(options);
  const signals = noteSignals(client);
  const tracing =
    (next: (sending: Sending) => Promise<Sent>, { commandName = "" }) =>
    async (sending: Sending): Promise<Sent> => {
      const call = MODEL_CALL.test(commandName) && attempt(() => start(middleware, commandName, sending));
      if (!call) return next(sending);
      attempt(() => endOnAbort(call, signals.get(sending.input)));
      let sent: Sent | undefined;
      await call.perform(async () => {
        sent = await next(sending);
        reportBilledTokens(call, sent);
        return sent.output;
      });
      return sent as Sent;
    };
  // At this step the address is known, and the retries are still to come.
  client.middlewareStack.add(tracing as never, { name: "spanwright", step: "build", override: true } as never);
  return client;
}

/** A call's `abortSignal` reaches no middleware, so it is kept by the command's input. */
function noteSignals(client: BedrockClient): WeakMap<object, AbortSignal | undefined> {
  const signals = new WeakMap<object, AbortSignal | undefined>();
  const send = client.send as Method;
  replaceMethod(client, "send", (...args: unknown[]) => {
    attempt(() => signals.set(Object(args[0]).input, Object(args[1]).abortSignal));
    return send.apply(client, args);
  });
  return signals;
}

/** A stream that is aborted fails as if its connection had been lost. */
function endOnAbort(call: LlmCall | Embeddings, signal: AbortSignal | undefined): void {
  const end = () => (errorType(signal?.reason) === "TimeoutError" ? call.fail(signal?.reason) : call.cancel());
  signal?.addEventListener("abort", end);
  call.whenFinished(() => signal?.removeEventListener("abort", end));
}

function start(middleware: TelemetryMiddleware, command: string, { input, request }: Sending): LlmCall | Embeddings {
  const baseUrl = `${request.protocol}//${request.hostname}:${request.port ?? ""}`;
  const target = { model: input.modelId, assumedProvider: GEN_AI_PROVIDER_NAME_VALUE_AWS_BEDROCK, baseUrl };
  if (command === "InvokeModelCommand" && input.modelId?.includes("embed")) return middleware.startEmbeddings(target);
  return middleware.startLlmCall({ ...target, request: parseBody(input.body) ?? input });
}

/** InvokeModel states the counts in its headers, also for a model whose own format is not known. */
function reportBilledTokens(call: LlmCall | Embeddings, { response }: Sent): void {
  const count = (name: string) => Number(response?.headers?.[`x-amzn-bedrock-${name}-token-count`]);
  if (Number.isNaN(count("input"))) return;
  call.readReply(readBedrockUsage, {
    inputTokens: count("input"),
    outputTokens: count("output"),
    cacheReadInputTokens: count("cache-read-input"),
    cacheWriteInputTokens: count("cache-write-input"),
  });
}
