import { tokenRule } from "#model";
import { indexOf, type Reply } from "../reply.js";
import { sumOf } from "../values.js";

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
  iterations?: (Counts & { type: string })[] | null;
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
  reply.format = "anthropic";
  reply.id = message.id;
  reply.model = message.model;
  readEnding(reply, message.stop_reason, message.usage);
  message.content?.forEach((block, index) => {
    readBlock(reply, block, index);
  });
}

export function readMessageEvent(reply: Reply, event: AnthropicEvent): void {
  if (event.type === "content_block_delta") {
    reply.hasOutput = true;
    if (reply.keepsContent) append(reply, event);
  } else if (event.content_block) readBlock(reply, event.content_block, indexOf(event.index));
  else if (event.type === "message_start" && event.message) readMessage(reply, event.message);
  else if (event.type === "message_delta") readEnding(reply, event.delta?.stop_reason, event.usage);
}

function readEnding(reply: Reply, reason: string | null | undefined, usage: Counts | undefined): void {
  if (reason) reply.finishReasons = [reason];
  if (usage) readAnthropicUsage(reply, usage);
}

/** A stream repeats only the counts that have changed. Compactions and advisors are billed on top of them. */
export function readAnthropicUsage(reply: Reply, usage: Counts): void {
  const known = reply.counts ?? {};
  const further = usage.iterations?.filter(({ type }) => type === "compaction" || type === "advisor_message") ?? [];
  const billed = (key: keyof Counts, before: number | undefined) =>
    sumOf(usage[key] ?? before, ...further.map((iteration) => iteration[key]));
  reply.rule = tokenRule("anthropic");
  reply.counts = {
    input: billed("input_tokens", known.input),
    output: billed("output_tokens", known.output),
    cacheRead: billed("cache_read_input_tokens", known.cacheRead),
    cacheWrite: billed("cache_creation_input_tokens", known.cacheWrite),
    reasoning: usage.output_tokens_details?.thinking_tokens ?? known.reasoning,
  };
}

function readBlock(reply: Reply, block: Block, index: number): void {
  if (block.type === "compaction") reply.compacted = true;
  if (block.text !== "" && block.thinking !== "") reply.hasOutput = true;
  if (reply.keepsContent) reply.blocks<Block>()[index] = { ...block };
  if (block.type === "server_tool_use" || block.type === "mcp_tool_use") {
    reply.hostedTools.push({ name: block.name ?? block.type, callId: block.id, arguments: block.input });
  } else if (block.tool_use_id) {
    reply.noteToolResult(block.tool_use_id, block.content, block.is_error || block.content?.type?.endsWith("_error"));
  }
}

function append(reply: Reply, { index, delta = {} }: AnthropicEvent): void {
  const block = reply.blocks<Block>()[indexOf(index)];
  if (!block) return;
  if (delta.text) block.text = (block.text ?? "") + delta.text;
  if (delta.thinking) block.thinking = (block.thinking ?? "") + delta.thinking;
  if (!delta.partial_json) return;
  block.input = (typeof block.input === "string" ? block.input : "") + delta.partial_json;
  const tool = reply.hostedTools.at(-1);
  if (tool && tool.callId === block.id) tool.arguments = block.input;
}
