import { GEN_AI_PROVIDER_NAME_VALUE_AZURE_AI_OPENAI, GEN_AI_PROVIDER_NAME_VALUE_OPENAI } from "#conventions";
import { type EmbeddingsInput, type LlmCallInput, type MiddlewareOptions, TelemetryMiddleware } from "#middleware";
import { type ApiClient, type Body, type Resource, traceCopies, traceMethod } from "../api-client.js";

export interface OpenAIClient extends ApiClient {
  chat: { completions: Resource };
  responses?: Resource;
  beta?: object & { responses?: Resource };
  completions?: Resource;
  embeddings?: Resource;
}

/** Traces this client's Chat Completions, Responses, completions and embeddings, and returns it. */
export function traceOpenAI<Client extends OpenAIClient>(client: Client, options: MiddlewareOptions = {}): Client {
  return traceWith(client, new TelemetryMiddleware(options));
}

function traceWith<Client extends OpenAIClient>(client: Client, middleware: TelemetryMiddleware): Client {
  const assumedProvider =
    "apiVersion" in client ? GEN_AI_PROVIDER_NAME_VALUE_AZURE_AI_OPENAI : GEN_AI_PROVIDER_NAME_VALUE_OPENAI;
  const startCall = (request: Body, operation?: LlmCallInput["operation"]) =>
    middleware.startLlmCall({ request, operation, assumedProvider, baseUrl: client.baseURL });
  const startEmbeddings = ({ model, dimensions, encoding_format: encodingFormat }: Body) =>
    middleware.startEmbeddings({
      model,
      dimensions,
      encodingFormat,
      assumedProvider,
      baseUrl: client.baseURL,
    } as EmbeddingsInput);

  traceMethod(client.chat.completions, "create", startCall);
  for (const responses of [client.responses, client.beta?.responses]) {
    traceMethod(responses, "create", startCall);
    traceMethod(responses, "compact", startCall);
  }
  traceMethod(client.completions, "create", (request) => startCall(request, "text_completion"));
  traceMethod(client.embeddings, "create", startEmbeddings);
  return traceCopies(client, (copy) => traceWith(copy, middleware));
}
