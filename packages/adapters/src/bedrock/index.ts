import { GEN_AI_PROVIDER_NAME_VALUE_AWS_BEDROCK } from "#conventions";
import { type Embeddings, type LlmCall, type MiddlewareOptions, TelemetryMiddleware } from "#middleware";
import { parseBody, readBedrockUsage } from "#providers";
import { attempt } from "#runtime";

/** A `BedrockRuntimeClient`, or a `BedrockRuntime`. */
export interface BedrockClient {
  middlewareStack: { add(middleware: never, options: never): void };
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
  const tracing =
    (next: (sending: Sending) => Promise<Sent>, { commandName = "" }) =>
    async (sending: Sending): Promise<Sent> => {
      const call = MODEL_CALL.test(commandName) && attempt(() => start(middleware, commandName, sending));
      if (!call) return next(sending);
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
