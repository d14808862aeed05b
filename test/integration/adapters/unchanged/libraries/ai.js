import { createOpenAI } from "@ai-sdk/openai";
import { embed, generateText, stepCountIs, streamText, tool } from "ai";
import { traceAI } from "spanwright/adapters/ai";
import { z } from "zod";
import { access, messages, model, OPTIONS } from "./requests.js";

export function connect({ url, traced }) {
  return { provider: createOpenAI(access(url)), telemetry: traced ? { integrations: traceAI(OPTIONS) } : undefined };
}

const tools = { find: tool({ inputSchema: z.object({ city: z.string() }), execute: async () => "found" }) };
const settings = ({ provider, telemetry }, abortSignal) => ({
  model: provider.chat(model),
  messages,
  tools,
  stopWhen: stepCountIs(3),
  maxRetries: 0,
  telemetry,
  abortSignal,
});

export const CALLS = {
  generateText: (...given) => generateText(settings(...given)),
  streamText: (...given) => streamText(settings(...given)),
  toUIMessageStream: (...given) => streamText(settings(...given)).toUIMessageStream(),
  "the text of a run in chunks": (...given) => streamText(settings(...given)).text,
  embed: ({ provider, telemetry }, abortSignal) =>
    embed({ model: provider.embedding(model), value: "Hello", maxRetries: 0, telemetry, abortSignal }),
};
