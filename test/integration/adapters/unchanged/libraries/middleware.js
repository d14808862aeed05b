// Each of the middleware's methods, around each kind of thing that real libraries give.
import { Readable } from "node:stream";
import { GoogleGenAI } from "@google/genai";
import { NextResponse } from "next/server.js";
import { TelemetryMiddleware } from "spanwright/middleware";
import * as ai from "./ai.js";
import * as anthropic from "./anthropic.js";
import * as langchain from "./langchain.js";
import * as openai from "./openai.js";
import { messages, model, OPTIONS } from "./requests.js";

const METHODS = ["onTurn", "onLlmCall", "onToolExecution", "onHumanInput", "onEmbeddings", "onRetrieval"];

export function connect({ url, traced }) {
  return { url, middleware: traced && new TelemetryMiddleware(OPTIONS) };
}

/** One of a library's calls, without its adapter or with it. */
const from =
  (library, name, traced = false) =>
  (url, signal, isTracing) =>
    library.CALLS[name](library.connect({ url, traced: traced && isTracing }), signal);

const gemini = (method) => (baseUrl, abortSignal) => {
  const { models } = new GoogleGenAI({ apiKey: "test", vertexai: false, httpOptions: { baseUrl } });
  return models[method]({ model, contents: "Hello", config: { abortSignal } });
};

function post(url, signal) {
  const body = JSON.stringify({ model, messages, stream: true });
  return fetch(`${url}/chat/completions`, { method: "POST", body, signal });
}

async function bodyOf(url, signal) {
  const response = await post(url, signal);
  if (!response.ok) throw new RangeError(await response.text());
  return response.body;
}

async function nextResponse(...given) {
  const response = new NextResponse(await bodyOf(...given));
  response.cookies.set("seen", "yes");
  return response;
}

const RESULTS = {
  "OpenAI's promise": from(openai, "create"),
  "OpenAI's stream": from(openai, "create, streamed"),
  "OpenAI's stream helper": from(openai, "stream"),
  "a traced OpenAI promise": from(openai, "parse", true),
  "Anthropic's withResponse": from(anthropic, "withResponse"),
  "Anthropic's stream helper": from(anthropic, "stream"),
  "Anthropic's tool runner": from(anthropic, "toolRunner"),
  "a traced Anthropic stream": from(anthropic, "create, streamed", true),
  "Gemini's response": gemini("generateContent"),
  "Gemini's stream": gemini("generateContentStream"),
  "the AI SDK's generateText": from(ai, "generateText"),
  "the AI SDK's streamText": from(ai, "streamText"),
  "the AI SDK's UI stream": from(ai, "toUIMessageStream"),
  "LangChain's stream": from(langchain, "a model's stream"),
  "a fetched Response, streamed": post,
  "a NextResponse, streamed": nextResponse,
  "a ReadableStream": bodyOf,
  "a Node stream": async (...given) => Readable.fromWeb(await bodyOf(...given)),
};

export const CALLS = {};
for (const method of METHODS) {
  for (const [name, work] of Object.entries(RESULTS)) {
    CALLS[`${method} around ${name}`] = ({ url, middleware }, signal) =>
      middleware ? middleware[method]({ name: "find" }, () => work(url, signal, true)) : work(url, signal, false);
  }
}
