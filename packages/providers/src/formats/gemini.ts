import { tokenRule } from "#model";
import { byModality, indexOf, type Reply } from "../reply.js";
import { sumOf } from "../values.js";

interface GeminiPart {
  text?: string;
  thought?: boolean;
  functionCall?: object;
  functionResponse?: object;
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
  /** The client adds this to the last response of a loop that it ran. */
  automaticFunctionCallingHistory?: { parts?: GeminiPart[] }[];
  usageMetadata?: {
    promptTokenCount?: number;
    toolUsePromptTokenCount?: number;
    cachedContentTokenCount?: number;
    candidatesTokenCount?: number;
    thoughtsTokenCount?: number;
    totalTokenCount?: number;
    promptTokensDetails?: [];
    candidatesTokensDetails?: [];
    cacheTokensDetails?: [];
  };
}

const SEARCH = "google_search";
const CODE = "code_execution";

export function readGeneratedContent(reply: Reply, response: GeminiResponse): void {
  reply.format = "gcp.gemini";
  // With automatic function calls, one stream holds the responses to several requests.
  if (reply.id && response.responseId && response.responseId !== reply.id) reply.startNextResponse();
  reply.id = response.responseId || reply.id;
  reply.model ||= response.modelVersion;
  const counts = response.usageMetadata;
  if (counts?.promptTokenCount !== undefined || counts?.candidatesTokenCount !== undefined) {
    reply.rule = tokenRule(reply.format);
    reply.counts = {
      // What Gemini's own tools fetched is counted apart from the prompt.
      input: sumOf(counts.promptTokenCount, counts.toolUsePromptTokenCount),
      output: counts.candidatesTokenCount,
      cacheRead: counts.cachedContentTokenCount,
      reasoning: counts.thoughtsTokenCount,
      total: counts.totalTokenCount,
    };
    reply.modalities = {
      input: byModality(counts.promptTokensDetails),
      output: byModality(counts.candidatesTokensDetails),
      cacheRead: byModality(counts.cacheTokensDetails),
    };
  }
  const lastSent = response.automaticFunctionCallingHistory?.at(-1);
  if (lastSent?.parts?.some((part) => part.functionResponse)) reply.hidesRequests = true;
  if (response.promptFeedback?.blockReason) reply.finishReasons = ["content_filter"];
  for (const candidate of response.candidates ?? []) readCandidate(reply, candidate);
}

interface GeminiRequest {
  config?: { tools?: object[]; automaticFunctionCalling?: { ignoreCallHistory?: boolean; disable?: boolean } };
}

/** Whether the client may run a loop of function calls, and is told to leave no sign of it in the response. */
export function mayLoopUnseen({ config }: GeminiRequest): boolean {
  const loop = config?.automaticFunctionCalling;
  return Boolean(loop?.ignoreCallHistory && !loop.disable && config?.tools?.some((tool) => "callTool" in tool));
}

/** The client drops an error that comes with status 200, and gives a response with nothing in it. */
export function readDroppedError(reply: Reply): void {
  reply.noteError({ code: "empty_response" });
}

function readCandidate(reply: Reply, { index, finishReason, content, groundingMetadata }: Candidate): void {
  for (const part of content?.parts ?? []) {
    if (part.text !== "") reply.hasOutput = true;
    if (part.functionCall) reply.wantsTool = true;
    noteCode(reply, part);
    if (reply.keepsContent) append(reply.draft(indexOf(index), () => ({ role: "model", parts: [] })).parts, part);
  }
  if (finishReason) reply.finish(finishReason, indexOf(index));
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
