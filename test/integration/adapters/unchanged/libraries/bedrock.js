import { BedrockRuntime } from "@aws-sdk/client-bedrock-runtime";
import { FetchHttpHandler } from "@smithy/fetch-http-handler";
import { traceBedrock } from "spanwright/adapters/bedrock";
import { messages, model as modelId, OPTIONS } from "./requests.js";

export function connect({ url, traced }) {
  const client = new BedrockRuntime({
    endpoint: url,
    region: "us-east-1",
    defaultsMode: "standard",
    maxAttempts: 1,
    credentials: { accessKeyId: "test", secretAccessKey: "test" },
    // The application learns that a request has been sent only from `fetch`.
    requestHandler: new FetchHttpHandler(),
  });
  return { client: traced ? traceBedrock(client, OPTIONS) : client };
}

const conversation = { modelId, messages: [{ role: "user", content: [{ text: "Hello" }] }] };
const native = { modelId, body: JSON.stringify({ messages }) };

export const CALLS = {
  converse: ({ client }, abortSignal) => client.converse(conversation, { abortSignal }),
  converseStream: async ({ client }, abortSignal) =>
    (await client.converseStream(conversation, { abortSignal })).stream,
  invokeModel: ({ client }, abortSignal) => client.invokeModel(native, { abortSignal }),
  invokeModelWithResponseStream: async ({ client }, abortSignal) =>
    (await client.invokeModelWithResponseStream(native, { abortSignal })).body,
};
