// Gemini's Interactions API.
import { tokenRule } from "#model";
import { byModality, type Reply } from "../reply.js";
import { sumOf } from "../values.js";

interface Content {
  type?: string;
  text?: string;
}

interface Step {
  type: string;
  id?: string;
  call_id?: string;
  name?: string;
  arguments?: unknown;
  result?: unknown;
  is_error?: boolean;
  content?: Content[];
  summary?: Content[];
}

type Modalities = { modality?: string; tokens?: number }[];

interface Interaction {
  id?: string;
  model?: string;
  status?: string;
  steps?: Step[];
  errors?: unknown[];
  usage?: {
    total_input_tokens?: number;
    total_tool_use_tokens?: number;
    total_cached_tokens?: number;
    total_output_tokens?: number;
    total_thought_tokens?: number;
    total_tokens?: number;
    input_tokens_by_modality?: Modalities;
    output_tokens_by_modality?: Modalities;
    cached_tokens_by_modality?: Modalities;
  };
}

interface InteractionEvent extends Pick<Interaction, "status" | "usage"> {
  event_type: string;
  interaction?: Interaction;
  step?: Step;
  delta?: Omit<Step, "content"> & { text?: string; content?: Content };
  error?: unknown;
}

const UNFINISHED = ["queued", "in_progress"];

export function readInteraction(reply: Reply, { id, model, status, steps, errors, usage }: Interaction): void {
  reply.format = "gcp.gemini";
  reply.id = id ?? reply.id;
  reply.model = model ?? reply.model;
  // The last event of a stream may repeat its steps.
  if (steps?.length) Object.assign(reply, { messages: [], hostedTools: [] });
  for (const step of steps ?? []) readStep(reply, step);
  if (status === "failed") reply.noteError(errors?.[0] ?? { code: status });
  if (status && !UNFINISHED.includes(status)) reply.finish(status === "requires_action" ? "tool_call" : status);
  if (!usage) return;
  reply.rule = tokenRule(reply.format);
  reply.counts = {
    input: sumOf(usage.total_input_tokens, usage.total_tool_use_tokens),
    output: usage.total_output_tokens,
    cacheRead: usage.total_cached_tokens,
    reasoning: usage.total_thought_tokens,
    total: usage.total_tokens,
  };
  reply.modalities = {
    input: byModality(usage.input_tokens_by_modality),
    output: byModality(usage.output_tokens_by_modality),
    cacheRead: byModality(usage.cached_tokens_by_modality),
  };
}

export function readInteractionEvent(reply: Reply, { interaction, status, usage, ...event }: InteractionEvent): void {
  const { step, delta, error } = event;
  readInteraction(reply, interaction ?? { status, usage });
  if (event.event_type === "error") reply.noteError(error ?? {});
  if (step) readStep(reply, step);
  if (delta?.type === "text") reply.appendText("text", delta.text);
  else if (delta?.type === "thought_summary") reply.appendText("reasoning", delta.content?.text);
  else if (delta?.type === "arguments_delta") appendArguments(reply, delta.arguments);
  else if (delta && /^(image|audio|video|document)$/.test(delta.type)) reply.append(delta);
}

function readStep(reply: Reply, step: Step): void {
  const { type } = step;
  for (const { text } of step.summary ?? []) reply.appendText("reasoning", text);
  if (type === "model_output") {
    for (const block of step.content ?? []) {
      if (block.type === "text") reply.appendText("text", block.text);
      else reply.append(block);
    }
  } else if (type.endsWith("_call")) {
    reply.append(step);
    const name = step.name ?? type.slice(0, -"_call".length);
    if (type === "function_call") reply.wantsTool = true;
    else reply.hostedTools.push({ name, callId: step.id, arguments: step.arguments });
  } else if (type.endsWith("_result")) reply.noteToolResult(step.call_id, step.result, step.is_error);
}

function appendArguments(reply: Reply, text: unknown = ""): void {
  const call = reply.keepsContent ? reply.blocks<Step>().at(-1) : undefined;
  if (call) call.arguments = `${typeof call.arguments === "string" ? call.arguments : ""}${text}`;
}
