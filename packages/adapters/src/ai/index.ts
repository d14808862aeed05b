import { type Embeddings, MIDDLEWARE_OPTIONS, type MiddlewareOptions, TelemetryMiddleware } from "#middleware";
import { errorType, knownOptions } from "#runtime";
import { Recent } from "#runtime/envelopes";
import { DEFAULT_IDLE_MS, DEFAULT_SILENCE_MS } from "../idle.js";
import type {
  CallEvent,
  EndEvent,
  Execution,
  ModelEvent,
  ObjectStepEndEvent,
  StartEvent,
  StepEndEvent,
  ToolEndEvent,
  ToolEvent,
} from "./events.js";
import { Run, type Timeouts } from "./run.js";

export interface AIOptions extends MiddlewareOptions {
  /** How long a `streamText` may go unread before it counts as abandoned. 2000 by default. */
  idleTimeoutMs?: number | undefined;
  /** The same for a model that falls silent in the middle of its text. 60,000 by default. */
  silenceTimeoutMs?: number | undefined;
}

/** An integration for the AI SDK's `registerTelemetry`, or for `telemetry.integrations` of one call. */
export function traceAI(options: AIOptions = {}): AITelemetry {
  return new AITelemetry(knownOptions(options, { ...MIDDLEWARE_OPTIONS, idleTimeoutMs: true, silenceTimeoutMs: true }));
}

export type { AITelemetry };

/** Each registered integration hears of a call in turn, as after a hot reload, and only the first takes it. */
let lastToStart: AITelemetry | undefined;

// The SDK copies each event for every hook that is defined, so there are no more hooks than are needed.
class AITelemetry {
  readonly #middleware: TelemetryMiddleware;
  readonly #timeouts: Timeouts;
  readonly #runs = new Map<string, Run>();
  readonly #embeddings = new Map<string, Embeddings>();
  /** If the reader of one of these comes back, its later steps still belong to its turn. */
  readonly #abandoned = new Recent<Run>(128);

  constructor({ idleTimeoutMs = DEFAULT_IDLE_MS, silenceTimeoutMs = DEFAULT_SILENCE_MS, ...options }: AIOptions) {
    this.#middleware = new TelemetryMiddleware(options);
    this.#timeouts = { idleMs: idleTimeoutMs, silenceMs: silenceTimeoutMs };
  }

  onStart(event: StartEvent): void {
    const { callId, operationId, provider: assumedProvider, modelId: model } = event;
    if (lastToStart && (lastToStart.#runs.has(callId) || lastToStart.#embeddings.has(callId))) return;
    lastToStart = this;
    if (operationId === "ai.embed" || operationId === "ai.embedMany") {
      this.#embeddings.set(callId, this.#middleware.startEmbeddings({ assumedProvider, model }));
    } else if (/^ai\.(generate|stream)(Text|Object)$/.test(operationId)) {
      this.#runs.set(callId, new Run(this.#middleware, event, this.#timeouts, () => this.#abandon(callId)));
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

  onStepEnd(event: StepEndEvent): void {
    this.#find(event)?.endStep(event);
  }

  onObjectStepStart(event: ModelEvent): void {
    this.#find(event)?.startObjectStep(event);
  }

  onObjectStepEnd(event: ObjectStepEndEvent): void {
    this.#find(event)?.endObjectStep(event);
  }

  onEnd({ callId, text, error, usage, embedding }: EndEvent): void {
    if (error) this.#take(callId)?.fail(error);
    else this.#take(callId)?.end(text);
    this.#takeEmbeddings(callId)?.end({
      usage: { inputTokens: (usage as { tokens?: number } | undefined)?.tokens },
      dimensions: (Array.isArray(embedding?.[0]) ? embedding[0] : embedding)?.length,
    });
  }

  onAbort({ callId, reason }: CallEvent & { reason?: unknown }): void {
    // The SDK carries out its `timeout` setting as an abort.
    if (errorType(reason) === "TimeoutError") this.#take(callId)?.fail(reason);
    else this.#take(callId)?.cancel();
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
