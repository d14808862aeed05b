import {
  AG2_USAGE_KIND_VALUE_MODEL_CALL,
  type Ag2ChatFields,
  ag2Chat,
  ag2GenerateContent,
  ag2TextCompletion,
  ag2Tool,
  GEN_AI_OPERATION_NAME_VALUE_CHAT,
  GEN_AI_OPERATION_NAME_VALUE_GENERATE_CONTENT,
  GEN_AI_OPERATION_NAME_VALUE_TEXT_COMPLETION,
  GEN_AI_PROVIDER_NAME_VALUE_OPENAI,
  genAiClientInferenceDuration,
} from "#conventions";
import { finishReason } from "#shims/messages";
import { outputMessages } from "../content.js";
import { Endpoint, knownAs } from "../endpoint.js";
import { Operation } from "../operation.js";
import { type Settings, UNKNOWN } from "../options.js";
import { type Place, placeBeside } from "../place.js";
import { readInto } from "../replies/index.js";
import { type HostedTool, Reply } from "../replies/reply.js";
import { type LlmCallInput, requestContent, requestFields, requestModel } from "../request.js";
import { watchStream } from "../streams/index.js";
import { usageFields, writeUsageSpan } from "../usage.js";
import { attempt, textOf } from "../values.js";
import { recordLlmMetrics } from "./llm-metrics.js";
import { TOOL_ERROR } from "./tool.js";

const BUILDERS = new Map<unknown, Pick<typeof ag2Chat, "start">>([
  [GEN_AI_OPERATION_NAME_VALUE_CHAT, ag2Chat],
  [GEN_AI_OPERATION_NAME_VALUE_GENERATE_CONTENT, ag2GenerateContent],
  [GEN_AI_OPERATION_NAME_VALUE_TEXT_COMPLETION, ag2TextCompletion],
]);

/** What all the operations that report one call know of it together. */
interface Call {
  operationName: string;
  endpoint: Endpoint;
  model: string | undefined;
  firstChunk: number | undefined;
}

export class LlmCall extends Operation<Ag2ChatFields> {
  readonly #call: Call;
  #reply: Reply;
  /** Whether an inner operation speaks for this one, whose own reading of the result is then not needed. */
  #claimed = false;

  static start(settings: Settings, place: Place, input: LlmCallInput): LlmCall {
    const outer = place.around instanceof LlmCall && place.around.open ? place.around : undefined;
    const host = outer && !outer.#claimed ? outer : undefined;
    const operationName = BUILDERS.has(input.operation)
      ? (input.operation as string)
      : GEN_AI_OPERATION_NAME_VALUE_CHAT;
    const call = host
      ? host.#call
      : { operationName, endpoint: new Endpoint(), model: undefined, firstChunk: undefined };
    call.endpoint.learn(settings, input);
    call.model = requestModel(input) ?? call.model ?? settings.model;
    const fields: Ag2ChatFields = Object.assign(requestFields(input), {
      providerName: call.endpoint.provider ?? UNKNOWN,
      requestModel: call.model,
      serverAddress: call.endpoint.serverAddress,
      serverPort: call.endpoint.serverPort,
      agentName: place.around ? undefined : settings.agentName,
    });
    // A further call from inside one that is already spoken for is a call of its own.
    const where = outer && !host ? placeBeside(outer, place.startTime) : place;
    const { parent, startTime } = where;
    const builder = BUILDERS.get(operationName) ?? ag2Chat;
    const started = new LlmCall(
      settings,
      where,
      host ?? builder.start(settings.telemetry, fields, { parent, startTime }),
      call,
    );
    if (host) host.#admit(fields);
    else if (started.turn) started.turn.inferenceCalls++;
    if (call.endpoint.provider) started.turn?.noteProvider(call.endpoint.provider);
    if (started.span.capturing) attempt(() => started.span.set(requestContent(settings, input)));
    return started;
  }

  private constructor(settings: Settings, place: Place, span: LlmCall["span"] | LlmCall, call: Call) {
    super(settings, place, span);
    this.#call = call;
    this.#reply = new Reply(this.span.capturing);
  }

  #admit(fields: Ag2ChatFields): void {
    this.#claimed = true;
    // What went wrong before was an attempt that is now being repeated.
    this.trouble = undefined;
    this.span.set(fields);
  }

  protected override absorb(guest: this): void {
    super.absorb(guest);
    this.#reply = guest.#reply;
    this.#claimed = !guest.trouble || guest.#reply.usage !== undefined;
    if (!this.#claimed) this.#reply = new Reply(this.span.capturing);
  }

  /** Tells of one chunk of a stream, which is read if it is a known provider's or in the plain form. */
  override chunk(chunk?: unknown): void {
    if (!this.open || this.#claimed) return;
    this.#call.firstChunk ??= this.root.secondsUntil();
    this.report(chunk);
  }

  /** Tells what is known of the reply so far, without ending the call. */
  report(reply: unknown): void {
    if (!this.open || this.#claimed) return;
    attempt(() => readInto(this.#reply, reply));
    const { error } = this.#reply;
    if (error) this.markFailed(error.message, error.type);
  }

  /** For a server that only the response reveals. */
  reportServer(baseUrl: string | undefined): void {
    this.#call.endpoint.learn(this.settings, { baseUrl });
  }

  /** A reader that leaves once the model has finished gives nothing up. */
  override cancel(endTime?: number): void {
    if (this.#reply.finishReasons.length > 0) this.end(undefined, endTime);
    else super.cancel(endTime);
  }

  protected override watch(result: object): object | undefined {
    const body = bodyOf(result);
    const watched = watchStream(body, this);
    return watched && (watched === body ? result : watched);
  }

  protected read(result: unknown): void {
    if (typeof result === "string") this.report({ messages: [result] });
    else if (typeof result === "object" && result !== null) this.report(bodyOf(result));
  }

  protected record(seconds: number, endTime: number | undefined): void {
    const reply = this.#reply;
    const { settings, span } = this;
    const { operationName, endpoint, firstChunk, model } = this.#call;
    const provider = endpoint.provider ?? knownAs(reply.provider) ?? reply.format;
    const responseModel = textOf(reply.model);
    const call = {
      operationName,
      providerName: provider ?? UNKNOWN,
      requestModel: model ?? responseModel,
      responseModel,
      serverAddress: endpoint.serverAddress,
      serverPort: endpoint.serverPort,
      errorType: span.errorType,
    };
    const measured = Object.assign(usageFields(reply.usage), { responseTimeToFirstChunk: firstChunk });
    if (provider) this.turn?.noteProvider(provider);
    if (genAiClientInferenceDuration.enabled(settings.telemetry)) {
      recordLlmMetrics(settings.telemetry, seconds, measured, call, this.context);
    }
    if (!span.recording) return;
    span.set(call);
    span.set(measured);
    this.#describeReply(provider);
    for (const tool of reply.hostedTools) this.#writeHostedTool(tool, endTime);
    if (settings.writesAg2Python && reply.usage) {
      const spend = { kind: AG2_USAGE_KIND_VALUE_MODEL_CALL, usage: reply.usage, provider, model: responseModel };
      writeUsageSpan(settings, placeBeside(this, endTime), spend);
    }
  }

  #describeReply(provider: string | undefined): void {
    const { id, finishReasons, messages, apiType, serviceTier, systemFingerprint } = this.#reply;
    const { span } = this;
    const reasons = finishReasons.filter(textOf).map(finishReason);
    span.set({
      responseId: textOf(id),
      responseFinishReasons: reasons.length > 0 ? reasons : undefined,
      requestStream: this.#call.firstChunk !== undefined || undefined,
    });
    if (provider === GEN_AI_PROVIDER_NAME_VALUE_OPENAI) {
      span.set({
        openaiApiType: apiType,
        openaiResponseServiceTier: textOf(serviceTier),
        openaiResponseSystemFingerprint: textOf(systemFingerprint),
      });
    }
    if (!span.capturing) return;
    span.set({ outputMessages: outputMessages(this.settings, messages, reasons, this.trouble ? "error" : "stop") });
  }

  /** A response tells that a hosted tool ran but not when, so its span is an instant. */
  #writeHostedTool(tool: HostedTool, time: number | undefined): void {
    const fields = {
      toolName: textOf(tool.name) ?? UNKNOWN,
      toolType: "extension",
      toolCallId: textOf(tool.callId),
      toolCallArguments: tool.arguments,
      toolCallResult: tool.result,
    };
    const span = ag2Tool.start(this.settings.telemetry, fields, { parent: this.span, startTime: time });
    if (tool.failed) span.fail(undefined, { type: TOOL_ERROR, exception: false });
    span.end(time);
  }
}

/** `withResponse()` gives the body beside the HTTP response. */
function bodyOf(result: object): object {
  const { data, response } = result as { data?: unknown; response?: { headers?: unknown } };
  return response?.headers && typeof data === "object" && data !== null ? data : result;
}
