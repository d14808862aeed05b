import { GEN_AI_PROVIDER_NAME_VALUE_GCP_GEMINI, GEN_AI_PROVIDER_NAME_VALUE_GCP_VERTEX_AI } from "#conventions";
import { type MiddlewareOptions, TelemetryMiddleware } from "#middleware";
import { shared, warnOnce } from "#runtime";
import { type Body, traceMethod } from "../api-client.js";
import { traceFunctionCalling } from "./functions.js";

/** A `GoogleGenAI`. */
export interface GoogleGenAIClient {
  readonly vertexai?: boolean;
  readonly models: { generateContent(params: never): unknown; embedContent(params: never): unknown };
  readonly interactions?: object;
}

/** The public methods may make several requests, to call functions or to continue an answer. These make one each. */
const REQUESTS = ["generateContentInternal", "generateContentStreamInternal"];

const traced = shared("google-genai.clients", () => new WeakSet<object>());

/** Traces this client's `generateContent`, chats, Interactions, embeddings and automatic function calls, and returns it. */
export function traceGoogleGenAI<Client extends GoogleGenAIClient>(
  client: Client,
  options: MiddlewareOptions = {},
): Client {
  const middleware = new TelemetryMiddleware(options);
  const { models } = client;
  if (traced.has(client)) return client;
  if (!REQUESTS.every((name) => name in Object(models))) {
    warnOnce("traceGoogleGenAI does not know this version of @google/genai, so the client is not traced.");
    return client;
  }
  traced.add(client);
  const target = {
    assumedProvider: client.vertexai ? GEN_AI_PROVIDER_NAME_VALUE_GCP_VERTEX_AI : GEN_AI_PROVIDER_NAME_VALUE_GCP_GEMINI,
    baseUrl: (client as { apiClient?: { getBaseUrl?(): string } }).apiClient?.getBaseUrl?.(),
  };
  const startEmbeddings = ({ model, config }: Body) =>
    middleware.startEmbeddings({ ...target, model: model as string, dimensions: Object(config).outputDimensionality });

  for (const name of REQUESTS) {
    traceMethod(models, name, (request) =>
      middleware.startLlmCall({ ...target, request, operation: "generate_content" }),
    );
  }
  traceMethod(models, "embedContent", startEmbeddings);
  traceMethod(client.interactions, "create", (request) => middleware.startLlmCall({ ...target, request }));
  traceFunctionCalling(models, middleware);
  return client;
}
