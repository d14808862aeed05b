import { type Context, context } from "@opentelemetry/api";
import {
  activeOperation,
  ifOpen,
  type LlmCall,
  type Operation,
  type TelemetryMiddleware,
  type ToolExecution,
  type Turn,
} from "#middleware";
import { type ModelResult, readModelResult, readStepUsage, readStreamPart, type StreamPart } from "#providers";
import { attempt, errorType, isAbort } from "#runtime";
import { readAhead } from "#runtime/watch";
import type {
  EndEvent,
  Execution,
  ModelEvent,
  ObjectStepEndEvent,
  StartEvent,
  StepEndEvent,
  ToolEndEvent,
  ToolEvent,
} from "./events.js";
import { asksForJson, type Output, whenParsing } from "./output.js";

/** One call of `generateText`, `streamText` or the like: a turn, with its model calls and tools. */
export class TracedCall {
  readonly #middleware: TelemetryMiddleware;
  readonly #start: StartEvent;
  readonly #turn: Turn | undefined;
  readonly #place: { parent: Context };
  readonly #tools = new Map<string, ToolExecution>();
  #call: LlmCall | undefined;
  /** The last failure of the model, which the SDK may retry, or report only inside its stream. */
  #failure: { error: unknown } | undefined;
  /** The provider that the current call was sent to, and when it was answered if another may have done that. */
  #provider: string | undefined;
  #answeredAt: number | undefined;
  #asksForJson = false;
  #watchesOutput = false;
  /** Of the structured answer, once the SDK has begun it. */
  #parsing: Promise<unknown> | undefined;
  #text: string | undefined;
  /** Whether the SDK has reported its end. */
  #isOver = false;

  constructor(middleware: TelemetryMiddleware, start: StartEvent, onFinished: (isOver: boolean) => void) {
    this.#middleware = middleware;
    this.#start = start;
    // The application may use the SDK for nothing but the model call of a turn of its own.
    const around = ifOpen("llm", activeOperation());
    this.#turn = around ? undefined : middleware.startTurn({ agentName: start.functionId, merge: true });
    this.#place = { parent: this.#turn?.context ?? context.active() };
    (this.#turn ?? around)?.whenFinished(() => onFinished(this.#isOver));
    if (isDenied(start.messages?.at(-1)?.content)) this.#turn?.noteIntervention("approval_denied");
    // No hook fires when the reader of a stream leaves.
    if (start.operationId.startsWith("ai.stream")) this.#turn?.idle();
  }

  #startCall(event: ModelEvent, request: object): LlmCall {
    const { provider: assumedProvider, modelId: model } = event;
    return this.#middleware.startLlmCall({ assumedProvider, model, request }, this.#place);
  }

  /** Runs once for each attempt, and one span covers them all. */
  executeModelCall<Result>(event: ModelEvent & Execution<Result>): PromiseLike<Result> {
    const call = this.#failure && this.#call?.open ? this.#call : this.#startCall(event, event);
    this.#call = call;
    this.#provider = event.provider;
    this.#failure = undefined;
    if (this.#turn) this.#turn.complete = false;
    return call.run(event.execute).then(
      (result) => {
        attempt(() => this.#takeResult(call, result as ModelResult));
        return result;
      },
      (error) => {
        this.#failure = { error };
        if (error?.url) call.reportRequest({ baseUrl: error.url });
        throw error;
      },
    );
  }

  #takeResult(call: LlmCall, result: ModelResult): void {
    if (this.#start.recordOutputs === false) call.omitOutput();
    if (result.request?.url) call.reportRequest({ baseUrl: result.request.url });
    if (result.stream) result.stream = this.#watchStream(call, result.stream);
    else {
      call.readReply(readModelResult, result);
      this.#asksForJson = this.#hidesContent && asksForJson(result);
      this.#endCall(call, result);
    }
  }

  /** A wrapper may have fallen back to another provider. If the answer does not rule that out, the SDK tells later. */
  #endCall(call: LlmCall, { providerMetadata = {} }: ModelResult | StreamPart): void {
    if ((this.#provider?.split(".")[0] ?? "") in providerMetadata) call.end();
    else {
      this.#answeredAt = Date.now();
      call.idle();
    }
  }

  confirmProvider({ provider, modelId: model }: ModelEvent): void {
    if (provider !== this.#provider) this.#call?.reportRequest({ provider, model });
    this.#call?.end(undefined, this.#answeredAt);
    this.#answeredAt = undefined;
  }

  /** A request runs on, and is billed, when its reader pauses or leaves. So its span does not wait for the reader. */
  #watchStream(call: LlmCall, source: ReadableStream<StreamPart>): ReadableStream<StreamPart> {
    const markFailed = (error: unknown) => {
      this.#failure = { error };
      this.#markFailed(call, error);
    };
    return readAhead(source, {
      run: (work) => work(),
      end: () => this.#answeredAt ?? call.end(),
      cancel: () => call.cancel(),
      chunk: (part: StreamPart) => {
        call.readChunk(readStreamPart, part);
        if (part.type === "error") markFailed(part.error);
        if (part.type !== "finish") return;
        this.#endCall(call, part);
        if (this.#turn) this.#turn.complete = part.finishReason?.unified !== "tool-calls";
      },
      fail(error) {
        markFailed(error);
        call.end();
      },
    });
  }

  /** `generateObject` and `streamObject` have hooks of their own, and none that wraps the call. */
  startObjectStep(event: ModelEvent): void {
    this.#call = this.#startCall(event, { ...this.#start, system: undefined, messages: event.promptMessages });
    // Nor does any tell that a `streamObject` has lost its reader or its connection.
    if (this.#start.operationId === "ai.streamObject") this.#call.idle();
  }

  endObjectStep({ response, finishReason, objectText, usage }: ObjectStepEndEvent): void {
    this.#call?.end({
      id: response.id,
      model: response.modelId,
      finishReason,
      messages: objectText ? [objectText] : undefined,
      usage: readStepUsage(usage),
    });
  }

  executeTool<Result>({ toolCallId: callId, toolCall, execute }: ToolEvent & Execution<Result>): PromiseLike<Result> {
    const input = { name: toolCall?.toolName ?? "", callId, arguments: toolCall?.input };
    const tool = this.#middleware.startToolExecution(input, this.#place);
    this.#tools.set(callId, tool);
    return tool.run(execute).then(undefined, (error) => {
      this.#markFailed(tool, error);
      throw error;
    });
  }

  endTool({ toolCall, toolOutput }: ToolEndEvent): void {
    this.#tools.get(toolCall.toolCallId)?.end(toolOutput.output);
    this.#tools.delete(toolCall.toolCallId);
  }

  endStep({ content, usage }: StepEndEvent): void {
    if (this.#start.output) this.#watchOutput(this.#start.output as Output, usage);
    if (isDenied(content)) this.#turn?.noteIntervention("approval_denied");
    // A call to an unknown tool, or with invalid input, is refused before any tool hook.
    for (const { invalid, toolName: name = "", toolCallId: callId, input, error } of content) {
      if (!invalid) continue;
      const tool = this.#middleware.startToolExecution({ name, callId, arguments: input }, this.#place);
      this.#markFailed(tool, error);
      tool.end();
    }
  }

  #watchOutput(output: Output, usage: object): void {
    this.#watchesOutput = whenParsing(output, usage, (parsing) => {
      this.#parsing ??= parsing;
      if (this.#isOver) this.#endWithParsing(parsing);
      // The SDK has its own promise of this outcome, and the run takes it at its end.
      else parsing.catch(() => {});
    });
  }

  get #hidesContent(): boolean {
    return this.#start.recordInputs === false || this.#start.recordOutputs === false;
  }

  /** The SDK's own content switches cover error text, too. */
  #markFailed(operation: Operation | undefined, error: unknown): void {
    if (this.#hidesContent && !isAbort(error)) operation?.markFailed(undefined, errorType(error));
    else operation?.markFailed(error, errorType(error));
  }

  end({ error, stoppedBy, text, finishReason }: EndEvent): void {
    this.#isOver = true;
    this.#text = text;
    if (stoppedBy === "approval") this.#turn?.noteIntervention("approval_requested");
    if (stoppedBy === "stop-condition") this.#turn?.noteIntervention("step_limit");
    if (error || this.#failure) {
      this.fail(error);
      return;
    }
    for (const operation of this.#operations()) if (operation !== this.#turn) operation.end();
    if (this.#parsing) this.#endWithParsing(this.#parsing);
    else if (typeof this.#start.output === "object" || this.#asksForJson) this.#awaitParsing(finishReason);
    else this.#turn?.end(text);
  }

  /** `generateText` always parses an answer that is complete. Any other parsing starts at once, if it is to count. */
  #awaitParsing(finishReason: string | undefined): void {
    const turn = this.#turn;
    if (!turn) return;
    turn.complete = true;
    turn.idle();
    if (this.#watchesOutput && this.#start.operationId === "ai.generateText" && finishReason === "stop") return;
    const endTime = Date.now() + 1;
    setTimeout(() => this.#parsing ?? turn.end(this.#text, endTime));
  }

  #endWithParsing(parsing: Promise<unknown>): void {
    this.#turn?.idle(false);
    parsing.then(
      () => this.#turn?.end(this.#text),
      (mismatch) => this.fail(mismatch),
    );
  }

  fail(error: unknown): void {
    const cause = this.#failure ? this.#failure.error : error;
    this.#markFailed(this.#call, cause);
    this.#markFailed(this.#turn, cause);
    this.cancel();
  }

  cancel(): void {
    for (const operation of this.#operations()) operation.cancel();
  }

  #operations(): Operation[] {
    return [...this.#tools.values(), this.#call, this.#turn].filter((operation) => operation !== undefined);
  }
}

function isDenied(parts: unknown): boolean {
  return Array.isArray(parts) && parts.some(({ type, approved }) => type === "tool-approval-response" && !approved);
}
