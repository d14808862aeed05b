// The parts of the AI SDK's telemetry events and provider results that the adapter reads.

export interface CallEvent {
  callId: string;
  recordInputs?: boolean | undefined;
  recordOutputs?: boolean | undefined;
}

export interface StartEvent extends CallEvent {
  operationId: string;
  functionId?: string | undefined;
  provider?: string;
  modelId?: string;
}

export interface EndEvent extends CallEvent {
  text?: string;
  /** Of a `streamObject` whose answer does not fit its schema. */
  error?: unknown;
  usage?: object;
  embedding?: unknown[];
}

export interface ModelEvent extends CallEvent {
  provider?: string;
  modelId?: string;
  promptMessages?: unknown;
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
  finishReason: string;
  content: readonly (Pick<Part, "type" | "toolCallId" | "toolName" | "input" | "error"> & { invalid?: boolean })[];
}

export interface ObjectStepEndEvent extends CallEvent {
  finishReason: string;
  objectText: string;
  response: { id?: string; modelId?: string };
  usage: {
    inputTokens?: number | undefined;
    outputTokens?: number | undefined;
    inputTokenDetails?: { cacheReadTokens?: number | undefined; cacheWriteTokens?: number | undefined };
    outputTokenDetails?: { reasoningTokens?: number | undefined };
  };
}

export interface Execution<Result> {
  execute(): PromiseLike<Result>;
}

/** How a provider says that its answer ended. */
export interface Ending {
  finishReason?: { unified?: string; raw?: string };
  usage?: {
    inputTokens?: { total?: number; cacheRead?: number; cacheWrite?: number };
    outputTokens?: { total?: number; reasoning?: number };
  };
}

/** A piece of a provider's answer, whole or streamed. */
export interface Part extends Ending {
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
  stream?: ReadableStream<Part>;
  content?: Part[];
  request?: { url?: string };
  response?: { id?: string; modelId?: string };
}
