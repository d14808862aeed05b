import { type Embeddings, type MiddlewareOptions, TelemetryMiddleware } from "#middleware";
import { errorType, shared } from "#runtime";
import { Runs } from "../runs.js";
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
import { TracedCall } from "./run.js";

/** An integration for the AI SDK's `registerTelemetry`, or for `telemetry.integrations` of one call. */
export function traceAI(options: MiddlewareOptions = {}): AITelemetry {
  return new AITelemetry(options);
}

export type { AITelemetry };

/** Each registered integration hears of a call in turn, as after a hot reload, and only the first takes it. */
const lastStarted = shared("ai.lastStarted", () => ({ callId: "" }));

// The SDK copies each event for every hook that is defined, so there are no more hooks than are needed.
class AITelemetry {
  readonly #middleware: TelemetryMiddleware;
  readonly #runs = new Runs<TracedCall>();
  readonly #embeddings = new Runs<Embeddings>();

  constructor(options: MiddlewareOptions) {
    this.#middleware = new TelemetryMiddleware(options);
  }

  onStart(event: StartEvent): void {
    const { callId, operationId, provider: assumedProvider, modelId: model } = event;
    if (lastStarted.callId === callId) return;
    lastStarted.callId = callId;
    if (operationId === "ai.embed" || operationId === "ai.embedMany") {
      this.#embeddings.add(callId, this.#middleware.startEmbeddings({ assumedProvider, model }));
    } else if (/^ai\.(generate|stream)(Text|Object)$/.test(operationId)) {
      this.#runs.add(
        callId,
        new TracedCall(this.#middleware, event, (isOver) => this.#runs[isOver ? "take" : "abandon"](callId)),
      );
    }
  }

  executeLanguageModelCall<Result>(event: ModelEvent & Execution<Result>): PromiseLike<Result> {
    return this.#runs.find(event.callId)?.executeModelCall(event) ?? event.execute();
  }

  executeTool<Result>(event: ToolEvent & Execution<Result>): PromiseLike<Result> {
    return this.#runs.find(event.callId)?.executeTool(event) ?? event.execute();
  }

  onToolExecutionEnd(event: ToolEndEvent): void {
    this.#runs.find(event.callId)?.endTool(event);
  }

  onStepEnd(event: StepEndEvent): void {
    this.#runs.find(event.callId)?.endStep(event);
  }

  onObjectStepStart(event: ModelEvent): void {
    this.#runs.find(event.callId)?.startObjectStep(event);
  }

  onObjectStepEnd(event: ObjectStepEndEvent): void {
    this.#runs.find(event.callId)?.endObjectStep(event);
  }

  onLanguageModelCallEnd(event: ModelEvent): void {
    this.#runs.find(event.callId)?.confirmProvider(event);
  }

  onEnd(event: EndEvent): void {
    const { callId, usage, embedding } = event;
    this.#embeddings.take(callId)?.end({
      usage: { inputTokens: (usage as { tokens?: number } | undefined)?.tokens },
      dimensions: (Array.isArray(embedding?.[0]) ? embedding[0] : embedding)?.length,
    });
    this.#runs.find(callId)?.end(event);
  }

  onAbort({ callId, reason }: CallEvent & { reason?: unknown }): void {
    // The SDK carries out its `timeout` setting as an abort.
    if (errorType(reason) === "TimeoutError") this.#runs.take(callId)?.fail(reason);
    else this.#runs.take(callId)?.cancel();
  }

  onError(event: unknown): void {
    const { callId, error } = event as CallEvent & { error: unknown };
    this.#runs.take(callId)?.fail(error);
    this.#embeddings.take(callId)?.fail(error);
  }

  /** Ends the spans of all runs that are still unread. */
  shutdown(): void {
    this.#middleware.shutdown();
  }
}
