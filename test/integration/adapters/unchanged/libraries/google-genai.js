import { GoogleGenAI } from "@google/genai";
import { traceGoogleGenAI } from "spanwright/adapters/google-genai";
import { model, OPTIONS } from "./requests.js";

export function connect({ url, traced }) {
  const client = new GoogleGenAI({ apiKey: "test", vertexai: false, httpOptions: { baseUrl: url } });
  // The client adds a key when this is first read, as the adapter does.
  client.interactions;
  return { client: traced ? traceGoogleGenAI(client, OPTIONS) : client };
}

const find = {
  tool: async () => ({ functionDeclarations: [{ name: "find" }] }),
  callTool: async () => [{ functionResponse: { name: "find", response: {} } }],
};
const calling =
  (method, tools) =>
  ({ client }, abortSignal) =>
    client.models[method]({ model, contents: "Hello", config: { abortSignal, tools } });
const interaction =
  (stream) =>
  ({ client }, signal) =>
    client.interactions.create({ model, input: "Hello", stream }, { signal, maxRetries: 0 });

export const CALLS = {
  generateContent: calling("generateContent"),
  generateContentStream: calling("generateContentStream"),
  "generateContent with a function": calling("generateContent", [find]),
  "generateContentStream with a function": calling("generateContentStream", [find]),
  embedContent: calling("embedContent"),
  "an interaction": interaction(false),
  "an interaction, streamed": interaction(true),
};
