import { ChatOpenAI } from "@langchain/openai";
import { createAgent, tool } from "langchain";
import { traceLangChain } from "spanwright/adapters/langchain";
import { z } from "zod";
import { access, messages, model, OPTIONS } from "./requests.js";

const tools = [tool(() => "found", { name: "find", description: "Finds it", schema: z.object({ city: z.string() }) })];

export function connect({ url, traced }) {
  const chat = new ChatOpenAI({ model, apiKey: "test", maxRetries: 0, configuration: access(url) });
  return {
    chat,
    agent: createAgent({ model: chat, tools }),
    callbacks: traced ? [traceLangChain(OPTIONS)] : undefined,
  };
}

export const CALLS = {
  "a model's invoke": ({ chat, callbacks }, signal) => chat.invoke(messages, { callbacks, signal }),
  "a model's stream": ({ chat, callbacks }, signal) => chat.stream(messages, { callbacks, signal }),
  "an agent's invoke": ({ agent, callbacks }, signal) => agent.invoke({ messages }, { callbacks, signal }),
  "an agent's stream": ({ agent, callbacks }, signal) =>
    agent.stream({ messages }, { callbacks, signal, streamMode: "messages" }),
};
