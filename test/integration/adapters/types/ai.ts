import { openai } from "@ai-sdk/openai";
import { generateText, registerTelemetry } from "ai";
import { traceAI } from "spanwright/adapters/ai";

registerTelemetry(traceAI());
generateText({ model: openai("gpt"), prompt: "", telemetry: { integrations: traceAI({ abandonAfterMs: 5000 }) } });
