import type { Reply } from "../reply.js";

interface Item {
  type: string;
  id?: string;
  name?: string;
  status?: string;
  text?: string;
  content?: unknown[];
  error?: unknown;
  [detail: string]: unknown;
}

export interface ModelResponse {
  id?: string;
  model?: string;
  status?: string;
  service_tier?: string;
  output?: Item[] | null;
  error?: { code?: string; message?: string } | null;
  incomplete_details?: { reason?: string } | null;
  usage?: {
    total_tokens?: number;
    input_tokens?: number;
    output_tokens?: number;
    input_tokens_details?: { cached_tokens?: number; cache_write_tokens?: number };
    output_tokens_details?: { reasoning_tokens?: number };
  } | null;
}

export interface ResponseEvent {
  type: string;
  response?: ModelResponse;
  item?: Item;
  delta?: string;
}

/** Whether an item is a call that the application has to carry out. The provider has run any other `…_call` itself. */
export function isClientCall({ type, execution, environment }: Record<string, unknown>): boolean {
  if (type === "shell_call") return Object(environment).type !== "container_reference";
  return execution === "client" || /^(function|custom_tool|computer|local_shell|apply_patch)_call$/.test(String(type));
}

export function readResponse(reply: Reply, response: ModelResponse): void {
  reply.format = "openai";
  reply.apiType = "responses";
  reply.id = response.id;
  reply.model = response.model;
  reply.serviceTier = response.service_tier;
  const { usage, error, status } = response;
  const output = response.output ?? [];
  if (usage) {
    reply.counts = {
      input: usage.input_tokens,
      output: usage.output_tokens,
      cacheRead: usage.input_tokens_details?.cached_tokens,
      cacheWrite: usage.input_tokens_details?.cache_write_tokens,
      reasoning: usage.output_tokens_details?.reasoning_tokens,
      total: usage.total_tokens,
    };
  }
  if (status === "queued" || status === "in_progress") return;
  if (error) reply.noteError({ ...error, code: error.code ?? "failed" });
  reply.compacted = output.some(({ type }) => type === "compaction");
  const wantsTool = output.some(isClientCall);
  const reason = response.incomplete_details?.reason ?? (wantsTool && !error ? "tool_calls" : status);
  if (reason) reply.finishReasons = [reason];
  reply.hostedTools = [];
  for (const item of output) noteHostedTool(reply, item);
  if (reply.keepsContent && output.length > 0)
    reply.messages = [{ role: "assistant", content: output.flatMap(blocks) }];
}

/** The last event repeats the whole response. The others matter only if the stream breaks before it. */
export function readResponseEvent(reply: Reply, event: ResponseEvent): void {
  if (event.response) readResponse(reply, event.response);
  else if (event.type === "response.output_item.done" && event.item) readItem(reply, event.item);
  else if (event.type === "response.output_text.delta") reply.appendText("text", event.delta);
  else if (event.delta || event.item?.type.endsWith("_call")) reply.hasOutput = true;
}

function readItem(reply: Reply, item: Item): void {
  noteHostedTool(reply, item);
  if (item.type !== "message") reply.append(withoutImage(item));
}

const blocks = (item: Item): unknown[] => (item.type === "message" ? (item.content ?? []) : [withoutImage(item)]);

/** A generated image is base64 text with nothing to mark it as such. */
function withoutImage(item: Item): Item {
  if (item.type !== "image_generation_call") return item;
  return { ...item, result: { mime_type: `image/${item.output_format ?? "png"}`, data: item.result } };
}

function noteHostedTool(reply: Reply, call: Item): void {
  if (call.type.endsWith("_output")) reply.noteToolResult(call.call_id as string, call.output, undefined);
  if (!call.type.endsWith("_call") || isClientCall(call)) return;
  const item = withoutImage(call);
  reply.hostedTools.push({
    name: item.name ?? item.type.slice(0, -"_call".length),
    callId: (item.call_id as string | undefined) ?? item.id,
    arguments: item.arguments ?? item.action ?? item.queries ?? item.code,
    result: item.output ?? item.outputs ?? item.results ?? item.result,
    failed: item.status === "failed" || Boolean(item.error),
  });
}
