// What a provider's package gives the Vercel AI SDK.
import type { PlainReply, Reply, Usage } from "../reply.js";
import { readAnthropicUsage } from "./anthropic.js";
import { readPlain } from "./plain.js";

interface Ending {
  providerMetadata?: object;
  finishReason?: { unified?: string; raw?: string };
  usage?: {
    inputTokens?: { total?: number; cacheRead?: number; cacheWrite?: number };
    outputTokens?: { total?: number; reasoning?: number };
    raw?: object;
  };
}

/** A piece of an answer, whole or streamed. */
export interface StreamPart extends Ending {
  type: string;
  id?: string;
  modelId?: string;
  text?: string;
  delta?: string;
  error?: unknown;
  toolCallId?: string;
  toolName?: string;
  input?: unknown;
  result?: unknown;
  isError?: boolean;
  providerExecuted?: boolean;
}

export interface ModelResult extends Ending {
  stream?: ReadableStream<StreamPart>;
  content?: StreamPart[];
  request?: { url?: string; body?: unknown };
  response?: { id?: string; modelId?: string };
}

export function readModelResult(reply: Reply, result: ModelResult): void {
  readStreamPart(reply, { ...result.response, type: "response-metadata" });
  for (const part of result.content ?? []) readStreamPart(reply, part);
  readEnding(reply, result);
}

export function readStreamPart(reply: Reply, part: StreamPart): void {
  const { type, toolCallId: callId } = part;
  if (type === "text-delta" || type === "reasoning-delta") {
    reply.appendText(type === "text-delta" ? "text" : "reasoning", part.delta);
  } else if (type === "tool-input-start") reply.hasOutput = true;
  else if (type === "finish") readEnding(reply, part);
  else if (type === "response-metadata") {
    reply.id = part.id ?? reply.id;
    reply.model = part.modelId ?? reply.model;
  } else if (type === "tool-result") {
    // A provider gives results only for the tools that it ran itself.
    reply.append({ ...part, providerExecuted: true });
    reply.noteToolResult(callId, part.result, part.isError);
  } else if (/^(text|reasoning|file|tool-call)$/.test(type)) {
    reply.append(part);
    if (part.providerExecuted) reply.hostedTools.push({ name: part.toolName ?? "", callId, arguments: part.input });
  }
}

function readEnding(reply: Reply, { finishReason, usage = {} }: Ending): void {
  const { inputTokens: input, outputTokens: output, raw } = usage;
  const reason = finishReason?.unified === "other" ? (finishReason.raw ?? "other") : finishReason?.unified;
  if (reason) reply.finishReasons = [reason];
  // The SDK leaves some of Anthropic's billed iterations out.
  if (raw && "iterations" in raw && raw.iterations) readAnthropicUsage(reply, raw as never);
  else {
    const { cacheRead, cacheWrite } = input ?? {};
    reply.counts = { input: input?.total, output: output?.total, cacheRead, cacheWrite, reasoning: output?.reasoning };
  }
}

/** The SDK's own summary of a step or a run. */
export function readStepUsage(usage: Usage & { inputTokenDetails?: Usage; outputTokenDetails?: Usage }): Usage {
  return { ...usage, ...usage.inputTokenDetails, ...usage.outputTokenDetails };
}

/** Reads the fields behind the getters of a `generateText` result. */
export function readGeneratedText(reply: Reply, result: { totalUsage: Usage; steps: PlainReply[] }): void {
  readPlain(reply, { usage: readStepUsage(result.totalUsage), finishReason: result.steps.at(-1)?.finishReason });
}
