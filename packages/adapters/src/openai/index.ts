import {
  GEN_AI_OPERATION_NAME_VALUE_TEXT_COMPLETION,
  GEN_AI_PROVIDER_NAME_VALUE_AZURE_AI_OPENAI,
  GEN_AI_PROVIDER_NAME_VALUE_OPENAI,
} from "#conventions";
import { type EmbeddingsInput, type MiddlewareOptions, TelemetryMiddleware } from "#middleware";
import { type ApiClient, type Body, type Resource, traceCopies, traceCreate } from "../api-client.js";

export interface OpenAIClient extends ApiClient {
  chat: { completions: Resource };
  responses?: Resource;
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
  const startCall = (request: Body, operation?: typeof GEN_AI_OPERATION_NAME_VALUE_TEXT_COMPLETION) =>
    middleware.startLlmCall({ request, operation, assumedProvider, baseUrl: client.baseURL });
  const startEmbeddings = ({ model, dimensions, encoding_format: encodingFormat }: Body) =>
    middleware.startEmbeddings({
      model,
      dimensions,
      encodingFormat,
      assumedProvider,
      baseUrl: client.baseURL,
    } as EmbeddingsInput);

  traceCreate(client.chat.completions, startCall);
  traceCreate(client.responses, startCall);
  traceCreate(client.completions, (request) => startCall(request, GEN_AI_OPERATION_NAME_VALUE_TEXT_COMPLETION));
  traceCreate(client.embeddings, startEmbeddings);
  return traceCopies(client, (copy) => traceWith(copy, middleware));
}
