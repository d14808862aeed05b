import { GEN_AI_PROVIDER_NAME_VALUE_ANTHROPIC } from "#conventions";
import { sumOf } from "../values.js";
import { indexOf, type Reply } from "./reply.js";

interface Block {
  type: string;
  id?: string;
  name?: string;
  input?: unknown;
  text?: string;
  thinking?: string;
  tool_use_id?: string;
  is_error?: boolean;
  content?: { type?: string };
}

interface Counts {
  input_tokens?: number | null;
  output_tokens?: number | null;
  cache_read_input_tokens?: number | null;
  cache_creation_input_tokens?: number | null;
  output_tokens_details?: { thinking_tokens?: number } | null;
}

export interface AnthropicMessage {
  id?: string;
  model?: string;
  content?: Block[];
  stop_reason?: string | null;
  usage?: Counts;
}

export interface AnthropicEvent {
  type: string;
  index?: number;
  message?: AnthropicMessage;
  content_block?: Block;
  delta?: { text?: string; thinking?: string; partial_json?: string; stop_reason?: string | null };
  usage?: Counts;
}

export function readMessage(reply: Reply, message: AnthropicMessage): void {
  reply.format = GEN_AI_PROVIDER_NAME_VALUE_ANTHROPIC;
  reply.id = message.id;
  reply.model = message.model;
  readEnding(reply, message.stop_reason, message.usage);
  message.content?.forEach((block, index) => {
    readBlock(reply, block, index);
  });
}

export function readMessageEvent(reply: Reply, event: AnthropicEvent): void {
  if (event.type === "content_block_delta") {
    if (reply.keepsContent) append(reply, event);
  } else if (event.content_block) readBlock(reply, event.content_block, indexOf(event.index));
  else if (event.type === "message_start" && event.message) readMessage(reply, event.message);
  else if (event.type === "message_delta") readEnding(reply, event.delta?.stop_reason, event.usage);
}

/** Anthropic leaves the cache out of its input count, and a stream repeats only the counts that have changed. */
function readEnding(reply: Reply, reason: string | null | undefined, counts: Counts | undefined): void {
  if (reason) reply.finishReasons = [reason];
  if (!counts) return;
  const known = reply.usage ?? {};
  const knownUncached =
    known.inputTokens && known.inputTokens - (sumOf(known.cacheReadTokens, known.cacheWriteTokens) ?? 0);
  const cacheReadTokens = counts.cache_read_input_tokens ?? known.cacheReadTokens;
  const cacheWriteTokens = counts.cache_creation_input_tokens ?? known.cacheWriteTokens;
  reply.usage = {
    inputTokens: sumOf(counts.input_tokens ?? knownUncached, cacheReadTokens, cacheWriteTokens),
    outputTokens: counts.output_tokens ?? known.outputTokens,
    cacheReadTokens,
    cacheWriteTokens,
    reasoningTokens: counts.output_tokens_details?.thinking_tokens ?? known.reasoningTokens,
  };
}

const blocksOf = (reply: Reply): Block[] => reply.draft(0, () => ({ role: "assistant", content: [] })).content;

function readBlock(reply: Reply, block: Block, index: number): void {
  if (reply.keepsContent) blocksOf(reply)[index] = { ...block };
  if (block.type === "server_tool_use" || block.type === "mcp_tool_use") {
    reply.hostedTools.push({ name: block.name ?? block.type, callId: block.id, arguments: block.input });
  } else if (block.tool_use_id) {
    const tool = reply.hostedTools.findLast(({ callId }) => callId === block.tool_use_id);
    const failed = block.is_error || block.content?.type?.endsWith("_error");
    if (tool) Object.assign(tool, { result: block.content, failed });
  }
}

function append(reply: Reply, { index, delta = {} }: AnthropicEvent): void {
  const block = blocksOf(reply)[indexOf(index)];
  if (!block) return;
  if (delta.text) block.text = (block.text ?? "") + delta.text;
  if (delta.thinking) block.thinking = (block.thinking ?? "") + delta.thinking;
  if (!delta.partial_json) return;
  block.input = (typeof block.input === "string" ? block.input : "") + delta.partial_json;
  const tool = reply.hostedTools.at(-1);
  if (tool && tool.callId === block.id) tool.arguments = block.input;
}
