import * as agents from "@openai/agents";
import OpenAI from "openai";
import { traceOpenAIAgents } from "spanwright/adapters/openai-agents";
import { z } from "zod";
import { access, model, OPTIONS } from "./requests.js";

// The SDK's own exporter would send the untraced runs to OpenAI.
agents.setTraceProcessors([]);
let isSetUp = false;

export function connect({ url, traced }) {
  if (traced && !isSetUp) traceOpenAIAgents(agents, OPTIONS);
  isSetUp = true;
  return { openai: new OpenAI(access(url)) };
}

const parameters = z.object({ city: z.string() });
const tools = [agents.tool({ name: "find", description: "Finds it", parameters, execute: () => "found" })];
const runWith =
  (Model, stream) =>
  ({ openai }, signal) =>
    agents.run(new agents.Agent({ name: "triage", model: new Model(openai, model), tools }), "Hello", {
      stream,
      signal,
    });

export const CALLS = {
  Responses: runWith(agents.OpenAIResponsesModel, false),
  "Responses, streamed": runWith(agents.OpenAIResponsesModel, true),
  "Chat Completions": runWith(agents.OpenAIChatCompletionsModel, false),
  "Chat Completions, streamed": runWith(agents.OpenAIChatCompletionsModel, true),
};
