import type Anthropic from "@anthropic-ai/sdk";
import type { GenerateContentParameters, GoogleGenAI } from "@google/genai";
import type OpenAI from "openai";
import { TelemetryMiddleware } from "spanwright/middleware";

declare const openai: OpenAI;
declare const anthropic: Anthropic;
declare const google: GoogleGenAI;
declare const chat: OpenAI.ChatCompletionCreateParamsStreaming;
declare const responses: OpenAI.Responses.ResponseCreateParamsNonStreaming;
declare const message: Anthropic.MessageCreateParamsNonStreaming;
declare const content: GenerateContentParameters;

const middleware = new TelemetryMiddleware();

(await middleware.onLlmCall(chat, () => openai.chat.completions.create(chat))).tee();
(await middleware.onLlmCall(responses, () => openai.responses.create(responses))).output_text;
(await middleware.onLlmCall(message, () => anthropic.messages.create(message))).stop_reason;
(await middleware.onLlmCall(content, () => google.models.generateContent(content))).candidates;
middleware.onLlmCall({ model: "gpt", temperature: 0 }, () => anthropic.messages.stream(message)).finalMessage();
export const answer: number = middleware.onTurn({ envelope: { trace_id: null, channel_id: "c1" } }, () => 42);
