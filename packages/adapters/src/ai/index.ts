import { type Embeddings, type MiddlewareOptions, TelemetryMiddleware } from "#middleware";
import { Recent } from "#runtime/envelopes";
import type {
  CallEvent,
  EndEvent,
  Execution,
  ModelEvent,
  ObjectStepEndEvent,
  StartEvent,
  ToolEndEvent,
  ToolEvent,
} from "./events.js";
import { Run } from "./run.js";

export interface AIOptions extends MiddlewareOptions {
  /** How long a `streamText` may go unread before it counts as abandoned. 2000 by default. */
  idleTimeoutMs?: number | undefined;
}

/** The SDK shows nothing of a `streamObject` between its start and its end. */
const OBJECT_STREAM_MS = 600_000;

/** An integration for the AI SDK's `registerTelemetry`, or for `telemetry.integrations` of one call. */
export function traceAI(options: AIOptions = {}): AITelemetry {
  return new AITelemetry(options);
}

export type { AITelemetry };

// The SDK copies each event for every hook that is defined, so there are no more hooks than are needed.
class AITelemetry {
  readonly #middleware: TelemetryMiddleware;
  readonly #idleMs: number;
  readonly #runs = new Map<string, Run>();
  readonly #embeddings = new Map<string, Embeddings>();
  /** If the reader of one of these comes back, its later steps still belong to its turn. */
  readonly #abandoned = new Recent<Run>(128);

  constructor({ idleTimeoutMs = 2000, ...options }: AIOptions) {
    this.#middleware = new TelemetryMiddleware(options);
    this.#idleMs = idleTimeoutMs;
  }

  onStart(event: StartEvent): void {
    const { callId, operationId, provider: assumedProvider, modelId: model } = event;
    if (operationId === "ai.embed" || operationId === "ai.embedMany") {
      this.#embeddings.set(callId, this.#middleware.startEmbeddings({ assumedProvider, model }));
    } else if (/^ai\.(generate|stream)(Text|Object)$/.test(operationId)) {
      const idleMs = operationId === "ai.streamText" ? this.#idleMs : undefined;
      this.#runs.set(callId, new Run(this.#middleware, event, idleMs, () => this.#abandon(callId)));
      if (operationId === "ai.streamObject") setTimeout(() => this.#take(callId)?.cancel(), OBJECT_STREAM_MS).unref?.();
    }
  }

  executeLanguageModelCall<Result>(event: ModelEvent & Execution<Result>): PromiseLike<Result> {
    return this.#find(event)?.executeModelCall(event) ?? event.execute();
  }

  executeTool<Result>(event: ToolEvent & Execution<Result>): PromiseLike<Result> {
    return this.#find(event)?.executeTool(event) ?? event.execute();
  }

  onToolExecutionEnd(event: ToolEndEvent): void {
    this.#find(event)?.endTool(event);
  }

  onStepEnd(event: CallEvent): void {
    this.#find(event)?.endStep(event);
  }

  onObjectStepStart(event: ModelEvent): void {
    this.#find(event)?.startObjectStep(event);
  }

  onObjectStepEnd(event: ObjectStepEndEvent): void {
    this.#find(event)?.endObjectStep(event);
  }

  onEnd({ callId, text, usage, embedding }: EndEvent): void {
    this.#take(callId)?.end(text);
    this.#takeEmbeddings(callId)?.end({
      usage: { inputTokens: (usage as { tokens?: number } | undefined)?.tokens },
      dimensions: (Array.isArray(embedding?.[0]) ? embedding[0] : embedding)?.length,
    });
  }

  onAbort({ callId }: CallEvent): void {
    this.#take(callId)?.cancel();
  }

  onError(event: unknown): void {
    const { callId, error } = event as CallEvent & { error: unknown };
    this.#take(callId)?.fail(error);
    this.#takeEmbeddings(callId)?.fail(error);
  }

  /** Ends the spans of all runs that are still open, as cancelled. Call it before the SDK's last flush. */
  shutdown(): void {
    for (const callId of this.#runs.keys()) this.#take(callId)?.cancel();
  }

  #find({ callId }: CallEvent): Run | undefined {
    return this.#runs.get(callId) ?? this.#abandoned.get(callId);
  }

  #take(callId: string): Run | undefined {
    const run = this.#find({ callId });
    this.#runs.delete(callId);
    return run;
  }

  #takeEmbeddings(callId: string): Embeddings | undefined {
    const call = this.#embeddings.get(callId);
    this.#embeddings.delete(callId);
    return call;
  }

  #abandon(callId: string): void {
    const run = this.#take(callId);
    if (run) this.#abandoned.set(callId, run);
  }
}
