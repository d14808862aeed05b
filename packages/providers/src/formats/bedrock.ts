// Bedrock's Converse API, and InvokeModel, which carries each model's own format as bytes.
import { tried } from "#common";
import { tokenRule } from "#model";
import { indexOf, type Reply } from "../reply.js";

interface ToolUse {
  toolUseId?: string;
  name?: string;
  input?: unknown;
  type?: string;
}

interface Block {
  text?: string;
  reasoningContent?: { reasoningText: { text: string } };
  toolUse?: ToolUse;
  toolResult?: { toolUseId?: string; content?: unknown; status?: string };
}

/** Nova's own format spells the cache's counts with `Count`. */
interface Counts {
  inputTokens?: number;
  outputTokens?: number;
  totalTokens?: number;
  cacheReadInputTokens?: number;
  cacheWriteInputTokens?: number;
  cacheReadInputTokenCount?: number;
  cacheWriteInputTokenCount?: number;
}

interface Converse {
  stopReason?: string;
  usage?: Counts;
  output?: { message?: { content?: Block[] } };
}

interface ConverseEvent {
  contentBlockStart?: { contentBlockIndex?: number; start?: Block };
  contentBlockDelta?: {
    contentBlockIndex?: number;
    delta?: { text?: string; reasoningContent?: { text?: string }; toolUse?: { input?: string } };
  };
  messageStop?: { stopReason?: string };
  metadata?: { usage?: Counts };
}

const EVENTS = ["contentBlockDelta", "contentBlockStart", "contentBlockStop", "messageStart", "messageStop"];

export function isConverseEvent(value: ConverseEvent): boolean {
  return EVENTS.some((name) => name in value) || "inputTokens" in Object(value.metadata?.usage);
}

export function readConverse(reply: Reply, { stopReason, usage, output }: Converse): void {
  reply.format = "aws.bedrock";
  if (stopReason) reply.finishReasons = [stopReason];
  if (usage) readBedrockUsage(reply, usage);
  for (const [index, block] of output?.message?.content?.entries() ?? []) readBlock(reply, block, index);
}

export function readBedrockUsage(reply: Reply, usage: Counts): void {
  reply.rule = tokenRule("aws.bedrock");
  reply.counts = {
    input: usage.inputTokens,
    output: usage.outputTokens,
    cacheRead: usage.cacheReadInputTokens ?? usage.cacheReadInputTokenCount,
    cacheWrite: usage.cacheWriteInputTokens ?? usage.cacheWriteInputTokenCount,
    total: usage.totalTokens,
  };
}

function readBlock(reply: Reply, block: Block, index: number): void {
  const { toolUse: call, toolResult: result } = block;
  reply.hasOutput = true;
  if (reply.keepsContent) reply.blocks()[index] = { ...block };
  if (result) reply.noteToolResult(result.toolUseId, result.content, result.status === "error");
  if (call?.type !== "server_tool_use") return;
  reply.hostedTools.push({ name: call.name ?? "", callId: call.toolUseId, arguments: call.input });
}

export function readConverseEvent(reply: Reply, event: ConverseEvent): void {
  const { contentBlockStart: opening, contentBlockDelta: piece } = event;
  readConverse(reply, { ...event.messageStop, ...event.metadata });
  if (opening?.start) readBlock(reply, opening.start, indexOf(opening.contentBlockIndex));
  const { text, reasoningContent: thought, toolUse: call } = piece?.delta ?? {};
  if (!text && !thought?.text && !call?.input) return;
  reply.hasOutput = true;
  if (!reply.keepsContent) return;
  const index = indexOf(piece?.contentBlockIndex);
  const { text: said = "", reasoningContent, toolUse } = reply.blocks<Block>()[index] ?? {};
  const thinking = reasoningContent?.reasoningText.text ?? "";
  reply.blocks<Block>()[index] = text
    ? { text: said + text }
    : call
      ? { toolUse: { ...toolUse, input: `${toolUse?.input ?? ""}${call.input}` } }
      : { reasoningContent: { reasoningText: { text: thinking + thought?.text } } };
}

type NativeReader = (reply: Reply, value: unknown) => void;

/** The fields of Llama's format, and the counts that Bedrock adds to the last chunk of any model's. */
interface Invoked {
  generation?: string;
  stop_reason?: string | null;
  prompt_token_count?: number;
  generation_token_count?: number;
  "amazon-bedrock-invocationMetrics"?: Counts & { inputTokenCount?: number; outputTokenCount?: number };
}

/** `undefined` for a body that is not JSON, such as an image. */
export function parseBody(body: unknown): object | undefined {
  const text = () => (typeof body === "string" ? body : new TextDecoder().decode(body as Uint8Array));
  return tried(() => Object(JSON.parse(text())));
}

export function readInvoked(reply: Reply, { body }: { body: unknown }, readNative: NativeReader): void {
  const native: Invoked = parseBody(body) ?? {};
  const { generation, stop_reason: reason, "amazon-bedrock-invocationMetrics": billed } = native;
  reply.provider = "aws.bedrock";
  if (generation === undefined) readNative(reply, native);
  else {
    reply.appendText("text", generation);
    if (reason) reply.finishReasons = [reason];
    reply.counts = { input: native.prompt_token_count, output: native.generation_token_count };
  }
  if (!billed) return;
  const { reasoning, cacheRead, cacheWrite } = reply.counts ?? {};
  const cache = { cacheReadInputTokenCount: cacheRead, cacheWriteInputTokenCount: cacheWrite };
  readBedrockUsage(reply, {
    ...cache,
    ...billed,
    inputTokens: billed.inputTokenCount,
    outputTokens: billed.outputTokenCount,
  });
  reply.counts = { ...reply.counts, reasoning };
}

export function readInvokedChunk(
  reply: Reply,
  { chunk }: { chunk: { bytes: unknown } },
  readNative: NativeReader,
): void {
  readInvoked(reply, { body: chunk.bytes }, readNative);
}
