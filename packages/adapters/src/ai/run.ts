import { type Context, context } from "@opentelemetry/api";
import {
  activeOperation,
  LlmCall,
  type Operation,
  type TelemetryMiddleware,
  type ToolExecution,
  type Turn,
} from "#middleware";
import { attempt, errorType, isAbort } from "#runtime";
import { IdleWatch } from "../idle.js";
import { Answer } from "./answer.js";
import type {
  Execution,
  ModelEvent,
  ModelResult,
  ObjectStepEndEvent,
  StartEvent,
  StepEndEvent,
  ToolEndEvent,
  ToolEvent,
} from "./events.js";
import { ModelStream } from "./model-stream.js";

/** How long an abandoned stream gets to give up what has already arrived. */
const READ_AHEAD_MS = 250;
/** Between two steps the SDK waits for the application's callbacks, and not for a reader. */
const BETWEEN_STEPS_MS = 60_000;
/** Longer than the SDK waits before a retry. */
const BEFORE_RETRY_MS = 120_000;
/** The SDK shows nothing of a `streamObject` between its start and its end. */
const OBJECT_STREAM_MS = 600_000;

export interface Timeouts {
  idleMs: number;
  silenceMs: number;
}

/** One call of `generateText`, `streamText` or the like: a turn, with its model calls and tools. */
export class Run {
  readonly #middleware: TelemetryMiddleware;
  readonly #start: StartEvent;
  readonly #turn: Turn | undefined;
  readonly #place: { parent: Context };
  readonly #tools = new Map<string, ToolExecution>();
  /** Only a stream has these: one watches its reader, and one its model. */
  readonly #idle: IdleWatch | undefined;
  readonly #silence: IdleWatch | undefined;
  readonly #silenceMs: number;
  readonly #onAbandoned: () => void;
  #call: LlmCall | undefined;
  #stream: ModelStream | undefined;
  /** The last failure of the model, which the SDK may retry, or report only inside its stream. */
  #failure: { error: unknown } | undefined;
  #answered = false;

  constructor(
    middleware: TelemetryMiddleware,
    start: StartEvent,
    { idleMs, silenceMs }: Timeouts,
    onAbandoned: () => void,
  ) {
    const around = activeOperation();
    this.#middleware = middleware;
    this.#start = start;
    this.#onAbandoned = onAbandoned;
    this.#silenceMs = silenceMs;
    // The application may use the SDK for nothing but the model call of a turn of its own.
    const isModelCall = around instanceof LlmCall && around.open;
    this.#turn = isModelCall ? undefined : middleware.startTurn({ agentName: start.functionId, merge: true });
    this.#place = { parent: this.#turn?.context ?? context.active() };
    if (!start.operationId.startsWith("ai.stream")) return;
    this.#idle = new IdleWatch(idleMs, (exiting) => this.#onIdle(exiting));
    this.#silence = new IdleWatch(silenceMs, () => this.#abandon());
    if (start.operationId === "ai.streamObject") this.#idle.allow(OBJECT_STREAM_MS);
  }

  #startCall(event: ModelEvent, request: object): LlmCall {
    const { provider: assumedProvider, modelId: model } = event;
    return this.#middleware.startLlmCall({ assumedProvider, model, request }, this.#place);
  }

  /** Runs once for each attempt, and one span covers them all. */
  executeModelCall<Result>(event: ModelEvent & Execution<Result>): PromiseLike<Result> {
    const call = this.#failure && this.#call?.open ? this.#call : this.#startCall(event, event);
    this.#call = call;
    this.#failure = undefined;
    this.#answered = false;
    this.#idle?.enter();
    return call.run(event.execute).then(
      (result) => {
        attempt(() => this.#takeResult(call, result as ModelResult));
        this.#idle?.leave();
        return result;
      },
      (error) => {
        this.#failure = { error };
        if (error?.url) call.reportRequest({ baseUrl: error.url });
        this.#idle?.leave();
        if (error?.isRetryable) this.#idle?.allow(BEFORE_RETRY_MS);
        throw error;
      },
    );
  }

  #takeResult(call: LlmCall, result: ModelResult): void {
    const answer = new Answer(call.span.capturing && this.#start.recordOutputs !== false);
    if (result.request?.url) call.reportRequest({ baseUrl: result.request.url });
    if (result.stream && this.#idle) {
      this.#stream = this.#watchStream(call, answer, result.stream, this.#idle);
      result.stream = this.#stream.stream;
    } else {
      answer.addResult(result);
      call.end(answer.reply);
    }
  }

  #watchStream(
    call: LlmCall,
    answer: Answer,
    source: NonNullable<ModelResult["stream"]>,
    idle: IdleWatch,
  ): ModelStream {
    const fail = (error: unknown) => {
      this.#failure = { error };
      call.report(answer.reply);
      this.#markFailed(call, error);
    };
    const close = (how: "end" | "cancel") => {
      call.report(answer.reply);
      call[how]();
    };
    const finish = () => (call.open ? call.end(answer.reply) : call.reportLate(answer.reply));
    let begun = false;
    return new ModelStream(source, idle, {
      onPart: (part) => {
        answer.add(part);
        // Elsewhere a model may well pause for minutes, to think or to run a tool.
        if (part.type === "text-delta") this.#silence?.allow(this.#silenceMs);
        else if (part.type !== "raw") this.#silence?.clear();
        if (part.type === "error") fail(part.error);
        else if (part.type === "finish") finish();
        else if (!begun && part.type !== "stream-start") {
          begun = true;
          call.chunk();
        }
      },
      onError(error) {
        fail(error);
        call.end();
      },
      onEnd: () => close("end"),
      onCancel: () => close("cancel"),
    });
  }

  /** `generateObject` and `streamObject` have hooks of their own, and none that wraps the call. */
  startObjectStep(event: ModelEvent): void {
    this.#call = this.#startCall(event, { ...this.#start, system: undefined, messages: event.promptMessages });
  }

  endObjectStep({ response, finishReason, objectText, usage }: ObjectStepEndEvent): void {
    this.#call?.end({
      id: response.id,
      model: response.modelId,
      finishReason,
      messages: objectText ? [objectText] : undefined,
      usage: { ...usage, ...usage.inputTokenDetails, ...usage.outputTokenDetails },
    });
  }

  executeTool<Result>({ toolCallId: callId, toolCall, execute }: ToolEvent & Execution<Result>): PromiseLike<Result> {
    const input = { name: toolCall?.toolName ?? "", callId, arguments: toolCall?.input };
    const tool = this.#middleware.startToolExecution(input, this.#place);
    this.#tools.set(callId, tool);
    this.#idle?.enter();
    return tool.run(execute).then(undefined, (error) => {
      this.#markFailed(tool, error);
      throw error;
    });
  }

  endTool({ toolCall, toolOutput }: ToolEndEvent): void {
    const tool = this.#tools.get(toolCall.toolCallId);
    if (!tool) return;
    this.#tools.delete(toolCall.toolCallId);
    tool.end(toolOutput.output);
    this.#idle?.leave();
  }

  endStep({ finishReason, content }: StepEndEvent): void {
    // A call to an unknown tool, or with invalid input, is refused before any tool hook.
    for (const { invalid, toolName: name = "", toolCallId: callId, input, error } of content) {
      if (!invalid) continue;
      const tool = this.#middleware.startToolExecution({ name, callId, arguments: input }, this.#place);
      this.#markFailed(tool, error);
      tool.end();
    }
    this.#stream = undefined;
    this.#answered = finishReason !== "tool-calls";
    if (!this.#answered) this.#idle?.allow(BETWEEN_STEPS_MS);
  }

  /** The SDK's own content switches cover error text, too. */
  #markFailed(operation: Operation | undefined, error: unknown): void {
    const hidden = this.#start.recordInputs === false || this.#start.recordOutputs === false;
    if (hidden && !isAbort(error)) operation?.markFailed(undefined, errorType(error));
    else operation?.markFailed(error, errorType(error));
  }

  end(answer: unknown): void {
    this.#stopWatching();
    this.#end(answer);
  }

  fail(error: unknown): void {
    this.#stopWatching();
    this.#fail(error);
  }

  cancel(): void {
    this.#stopWatching();
    this.#close((operation) => operation.cancel());
  }

  #stopWatching(): void {
    this.#idle?.stop();
    this.#silence?.stop();
  }

  #end(answer: unknown): void {
    if (this.#failure) this.#fail(this.#failure.error);
    else this.#close((operation) => operation.end(operation === this.#turn ? answer : undefined));
  }

  #fail(error: unknown): void {
    const cause = this.#failure ? this.#failure.error : error;
    this.#markFailed(this.#call, cause);
    this.#markFailed(this.#turn, cause);
    this.#close((operation) => operation.cancel());
  }

  #close(close: (operation: Operation) => void): void {
    for (const operation of [...this.#tools.values(), this.#call, this.#turn]) if (operation) close(operation);
    this.#tools.clear();
  }

  /** No hook fires after a `break`. All that shows is that the stream is no longer read. */
  #onIdle(exiting: boolean): void {
    if (this.#stream && this.#call?.open && !exiting) {
      this.#stream.readAhead();
      this.#stream = undefined;
      this.#idle?.allow(READ_AHEAD_MS);
    } else this.#abandon();
  }

  /** The watches stay, since the reader may come back and then leave again. */
  #abandon(): void {
    this.#silence?.clear();
    if (this.#answered || this.#failure) this.#end(undefined);
    else this.#close((operation) => operation.cancel());
    this.#onAbandoned();
  }
}
