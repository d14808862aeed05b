import { createOpenAI } from "@ai-sdk/openai";
import { OpenTelemetry } from "@ai-sdk/otel";
import { generateText, stepCountIs, streamText, tool } from "ai";
import { traceAI } from "spanwright/adapters/ai";
import { z } from "zod";
import { fetchFromMemory, history } from "./model.js";

export default function contenders({ messages = 1, content = false, ...work }) {
  const settings = {
    model: createOpenAI({ apiKey: "test", fetch: fetchFromMemory({ ...work, withTool: true }) }).chat("mock-model"),
    messages: history(messages),
    tools: { track: tool({ inputSchema: z.object({ parcel: z.string() }), execute: () => ({ depot: "Leeds" }) }) },
    stopWhen: stepCountIs(2),
  };
  const calling = (integrations, switches) => {
    const call = { ...settings, telemetry: { functionId: "support", integrations, ...switches } };
    return work.stream ? () => streamText(call).consumeStream() : () => generateText(call);
  };
  return {
    bare: calling([]),
    adapter: calling(traceAI({ captureContent: content })),
    "@ai-sdk/otel": calling(new OpenTelemetry(), { recordInputs: content, recordOutputs: content }),
  };
}
