// The parts of the AI SDK's telemetry events that the adapter reads.
import type { StreamPart } from "#providers";

export interface CallEvent {
  callId: string;
  recordInputs?: boolean | undefined;
  recordOutputs?: boolean | undefined;
}

export interface ModelEvent extends CallEvent {
  provider?: string;
  modelId?: string;
  promptMessages?: unknown;
}

export interface StartEvent extends ModelEvent {
  operationId: string;
  functionId?: string | undefined;
  messages?: readonly { content?: unknown }[] | undefined;
  /** An `Output`, or for `generateObject` the name of its kind. */
  output?: unknown;
}

export interface EndEvent extends CallEvent {
  text?: string;
  finishReason?: string | undefined;
  stoppedBy?: string | undefined;
  /** Of a `streamObject` whose answer does not fit its schema. */
  error?: unknown;
  usage?: object;
  embedding?: unknown[];
}

export interface ToolEvent extends CallEvent {
  toolCallId: string;
  toolCall?: { toolName: string; input?: unknown };
}

export interface ToolEndEvent extends CallEvent {
  toolCall: { toolCallId: string };
  toolOutput: { type: string; output?: unknown };
}

export interface StepEndEvent extends CallEvent {
  usage: object;
  content: readonly (Pick<StreamPart, "type" | "toolCallId" | "toolName" | "input" | "error"> & {
    invalid?: boolean;
  })[];
}

export interface ObjectStepEndEvent extends CallEvent {
  finishReason: string;
  objectText: string;
  response: { id?: string; modelId?: string };
  usage: object;
}

export interface Execution<Result> {
  execute(): PromiseLike<Result>;
}
