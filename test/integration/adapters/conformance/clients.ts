// Each client makes one request in its own way. `call` gives what the library gives: a result, or a stream.
import { createAnthropic } from "@ai-sdk/anthropic";
import { createOpenAI } from "@ai-sdk/openai";
import Anthropic from "@anthropic-ai/sdk";
import { BedrockRuntime } from "@aws-sdk/client-bedrock-runtime";
import { GoogleGenAI } from "@google/genai";
import { ChatAnthropic } from "@langchain/anthropic";
import { ChatGoogleGenerativeAI } from "@langchain/google-genai";
import { ChatOpenAI } from "@langchain/openai";
import { Mistral } from "@mistralai/mistralai";
import * as agents from "@openai/agents";
import { NodeHttpHandler } from "@smithy/node-http-handler";
import * as ai from "ai";
import * as oldestAI from "ai-oldest";
import OldestAnthropic from "anthropic-oldest";
import { GoogleGenAI as OldestGoogleGenAI } from "genai-oldest";
import { createAgent, tool } from "langchain";
import { Ollama } from "ollama";
import OpenAI from "openai";
import OldestOpenAI from "openai-oldest";
import { traceAI } from "spanwright/adapters/ai";
import { traceAnthropic } from "spanwright/adapters/anthropic";
import { traceBedrock } from "spanwright/adapters/bedrock";
import { traceGoogleGenAI } from "spanwright/adapters/google-genai";
import { traceLangChain } from "spanwright/adapters/langchain";
import { traceOpenAI } from "spanwright/adapters/openai";
import { traceOpenAIAgents } from "spanwright/adapters/openai-agents";
import { TelemetryMiddleware } from "spanwright/middleware";
import { z } from "zod";
import { MARK } from "../../../support/model-server.js";

const model = "mock-model";
const name = "get_weather";
const messages = [{ role: "user", content: MARK }];
const schema = { type: "object", properties: { city: { type: "string" } } };
const parameters = z.object({ city: z.string() });
const functions = [{ type: "function", function: { name, parameters: schema } }];
const anthropicRequest = { max_tokens: 9, messages, tools: [{ name, input_schema: schema }] };
const access = (url) => ({ apiKey: "test", baseURL: url, maxRetries: 0 });

export const bedrockAt = (endpoint, options = {}) =>
  traceBedrock(
    new BedrockRuntime({
      endpoint,
      region: "us-east-1",
      defaultsMode: "standard",
      credentials: { accessKeyId: "test", secretAccessKey: "test" },
      requestHandler: new NodeHttpHandler(),
    }),
    options,
  );

export const googleAt = (baseUrl, options = {}, Client = GoogleGenAI) =>
  traceGoogleGenAI(new Client({ apiKey: "test", vertexai: false, httpOptions: { baseUrl } }), options);

const chatCompletions =
  (Client) =>
  ({ url, stream, signal }) =>
    traceOpenAI(new Client(access(url))).chat.completions.create(
      { model, messages, tools: functions, stream },
      { signal },
    );

const anthropicMessages =
  (Client) =>
  ({ url, stream, signal }) =>
    traceAnthropic(new Client(access(url))).messages.create({ model, ...anthropicRequest, stream }, { signal });

const generateContent =
  (Client) =>
  ({ url, stream, signal: abortSignal }) =>
    googleAt(url, {}, Client).models[stream ? "generateContentStream" : "generateContent"]({
      model,
      contents: MARK,
      config: { abortSignal, tools: [{ functionDeclarations: [{ name }] }] },
    });

const aiSdk =
  (sdk, modelAt) =>
  ({ url, stream, signal: abortSignal }) => {
    const settings = {
      model: modelAt(access(url)),
      messages,
      tools: { [name]: sdk.tool({ inputSchema: parameters, execute: () => MARK }) },
      stopWhen: sdk.stepCountIs(3),
      maxOutputTokens: 9,
      maxRetries: 0,
      abortSignal,
      onError() {},
      telemetry: { integrations: traceAI() },
    };
    return stream ? sdk.streamText(settings).fullStream : sdk.generateText(settings);
  };

const langChain =
  (modelAt) =>
  ({ url, stream, signal }) => {
    const tools = [tool(() => MARK, { name, description: "Looks it up", schema: parameters })];
    const config = { callbacks: [traceLangChain()], signal, ...(stream && { streamMode: "messages" }) };
    return createAgent({ model: modelAt(url), tools })[stream ? "stream" : "invoke"]({ messages }, config);
  };

const agentsSdk =
  (Model) =>
  ({ url, stream, signal }) => {
    // This also removes the SDK's exporter to its vendor.
    traceOpenAIAgents(agents);
    const tools = [agents.tool({ name, description: "Looks it up", parameters, execute: () => MARK })];
    const agent = new agents.Agent({
      name: "triage",
      model: new Model(traceOpenAI(new OpenAI(access(url))), model),
      tools,
    });
    return agents.run(agent, MARK, { stream, signal });
  };

const chatModel = (given) => createOpenAI(given).chat(model);

/** `cannot` gives, by scenario, why a library makes the right result impossible. */
export const CLIENTS = [
  { name: "OpenAI, Chat Completions", provider: "openai", call: chatCompletions(OpenAI) },
  { name: "OpenAI, Chat Completions", oldest: true, provider: "openai", call: chatCompletions(OldestOpenAI) },
  {
    name: "OpenAI, Responses",
    provider: "openai",
    call: ({ url, stream, signal }) =>
      traceOpenAI(new OpenAI(access(url))).responses.create(
        { model, input: MARK, tools: [{ type: "function", name }], stream },
        { signal },
      ),
  },
  { name: "Anthropic", provider: "anthropic", call: anthropicMessages(Anthropic) },
  { name: "Anthropic", oldest: true, provider: "anthropic", call: anthropicMessages(OldestAnthropic) },
  { name: "Google, generateContent", provider: "gcp.gemini", call: generateContent(GoogleGenAI) },
  { name: "Google, generateContent", oldest: true, provider: "gcp.gemini", call: generateContent(OldestGoogleGenAI) },
  {
    name: "Google, Interactions",
    provider: "gcp.gemini",
    call: ({ url, stream, signal }) =>
      googleAt(url).interactions.create(
        { model, input: MARK, tools: [{ type: "function", name }], stream },
        { signal, maxRetries: 0 },
      ),
  },
  {
    name: "Bedrock, Converse",
    provider: "aws.bedrock",
    async call({ url, stream, signal: abortSignal }) {
      const request = {
        modelId: model,
        messages: [{ role: "user", content: [{ text: MARK }] }],
        toolConfig: { tools: [{ toolSpec: { name, inputSchema: { json: schema } } }] },
      };
      const output = await bedrockAt(url)[stream ? "converseStream" : "converse"](request, { abortSignal });
      return output.stream ?? output;
    },
  },
  {
    name: "Bedrock, InvokeModel",
    provider: "aws.bedrock",
    async call({ url, stream, signal: abortSignal }) {
      const request = { modelId: model, body: JSON.stringify(anthropicRequest) };
      return (await bedrockAt(url)[stream ? "invokeModelWithResponseStream" : "invokeModel"](request, { abortSignal }))
        .body;
    },
  },
  {
    name: "Mistral, in `onLlmCall`",
    provider: "mistral_ai",
    call({ url, stream, signal }) {
      const request = { model, messages, tools: functions };
      const { chat } = new Mistral({ apiKey: "test", serverURL: url });
      return new TelemetryMiddleware().onLlmCall(request, () =>
        chat[stream ? "stream" : "complete"](request, { signal }),
      );
    },
  },
  {
    name: "Ollama, in `onLlmCall`",
    provider: "ollama",
    call({ url, stream, signal }) {
      const request = { model, messages, tools: functions, stream };
      const ollama = new Ollama({ host: url });
      signal.addEventListener("abort", () => ollama.abort());
      return new TelemetryMiddleware().onLlmCall(request, () => ollama.chat(request));
    },
  },
  { name: "AI SDK, OpenAI", provider: "openai", call: aiSdk(ai, chatModel) },
  { name: "AI SDK, OpenAI", oldest: true, provider: "openai", call: aiSdk(oldestAI, chatModel) },
  { name: "AI SDK, Anthropic", provider: "anthropic", call: aiSdk(ai, (given) => createAnthropic(given)(model)) },
  {
    name: "LangChain, OpenAI",
    provider: "openai",
    call: langChain((baseURL) => new ChatOpenAI({ model, apiKey: "test", maxRetries: 0, configuration: { baseURL } })),
  },
  {
    name: "LangChain, Anthropic",
    provider: "anthropic",
    call: langChain(
      (anthropicApiUrl) =>
        new ChatAnthropic({
          model,
          apiKey: "test",
          maxRetries: 0,
          anthropicApiUrl,
          clientOptions: { openTelemetry: false },
        }),
    ),
  },
  {
    name: "LangChain, Google",
    cannot: {
      "Tool call": "LangChain reports a streamed call to a tool as an empty token, so it has no time to first output.",
      "Error inside it":
        "LangChain drops the error and ends the stream as usual, so the call is recorded as a success.",
    },
    provider: "gcp.gemini",
    call: langChain((baseUrl) => new ChatGoogleGenerativeAI({ model, apiKey: "test", maxRetries: 0, baseUrl })),
  },
  { name: "Agents SDK, Responses", provider: "openai", call: agentsSdk(agents.OpenAIResponsesModel) },
  { name: "Agents SDK, Chat Completions", provider: "openai", call: agentsSdk(agents.OpenAIChatCompletionsModel) },
];
