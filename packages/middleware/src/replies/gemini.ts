import { GEN_AI_PROVIDER_NAME_VALUE_GCP_GEMINI } from "#conventions";
import { sumOf } from "../values.js";
import { indexOf, type Reply } from "./reply.js";

interface GeminiPart {
  text?: string;
  thought?: boolean;
  executableCode?: object;
  codeExecutionResult?: { outcome?: string };
}

interface Candidate {
  index?: number;
  finishReason?: string;
  content?: { parts?: GeminiPart[] };
  groundingMetadata?: { webSearchQueries?: string[]; groundingChunks?: unknown[] };
}

/** A whole response and a chunk have the same shape. */
export interface GeminiResponse {
  responseId?: string;
  modelVersion?: string;
  candidates?: Candidate[];
  promptFeedback?: { blockReason?: string };
  usageMetadata?: {
    promptTokenCount?: number;
    toolUsePromptTokenCount?: number;
    cachedContentTokenCount?: number;
    candidatesTokenCount?: number;
    thoughtsTokenCount?: number;
  };
}

const SEARCH = "google_search";
const CODE = "code_execution";

export function readGeneratedContent(reply: Reply, response: GeminiResponse): void {
  reply.format = GEN_AI_PROVIDER_NAME_VALUE_GCP_GEMINI;
  reply.id ||= response.responseId;
  reply.model ||= response.modelVersion;
  const counts = response.usageMetadata;
  // Gemini counts thoughts apart from the output, and what its own tools fetched apart from the prompt.
  if (counts?.promptTokenCount !== undefined || counts?.candidatesTokenCount !== undefined) {
    reply.usage = {
      inputTokens: sumOf(counts.promptTokenCount, counts.toolUsePromptTokenCount),
      outputTokens: sumOf(counts.candidatesTokenCount, counts.thoughtsTokenCount),
      cacheReadTokens: counts.cachedContentTokenCount,
      reasoningTokens: counts.thoughtsTokenCount,
    };
  }
  if (response.promptFeedback?.blockReason) reply.finishReasons = ["content_filter"];
  for (const candidate of response.candidates ?? []) readCandidate(reply, candidate);
}

function readCandidate(reply: Reply, { index, finishReason, content, groundingMetadata }: Candidate): void {
  if (finishReason) reply.finishReasons[indexOf(index)] = finishReason;
  for (const part of content?.parts ?? []) {
    noteCode(reply, part);
    if (reply.keepsContent) append(reply.draft(indexOf(index), () => ({ role: "model", parts: [] })).parts, part);
  }
  if (!groundingMetadata?.webSearchQueries?.length) return;
  const search = {
    name: SEARCH,
    arguments: groundingMetadata.webSearchQueries,
    result: groundingMetadata.groundingChunks,
  };
  reply.hostedTools = [...reply.hostedTools.filter(({ name }) => name !== SEARCH), search];
}

function noteCode(reply: Reply, { executableCode, codeExecutionResult: result }: GeminiPart): void {
  if (executableCode) reply.hostedTools.push({ name: CODE, arguments: executableCode });
  const tool = result && reply.hostedTools.findLast(({ name }) => name === CODE);
  if (tool) Object.assign(tool, { result, failed: result.outcome !== "OUTCOME_OK" });
}

function append(parts: GeminiPart[], part: GeminiPart): void {
  const last = parts.at(-1);
  if (last?.text !== undefined && part.text !== undefined && !last.thought === !part.thought) last.text += part.text;
  else parts.push({ ...part });
}
