import {
  AG2_USAGE_KIND_VALUE_MODEL_CALL,
  type Ag2ChatFields,
  ATTR_SPANWRIGHT_PARTIAL_USAGE,
  ag2Chat,
  ag2GenerateContent,
  ag2TextCompletion,
  GEN_AI_PROVIDER_NAME_VALUE_OPENAI,
  genAiClientInferenceDuration,
} from "#conventions";
import {
  finishReason,
  mayLoopUnseen,
  type Reply,
  readInto,
  requestContent,
  requestSettings,
  stringOf,
} from "#providers";
import { attempt } from "#runtime";
import { fieldOf, ownFields, watchStream } from "#runtime/watch";
import { inputContent, type Messages, outputMessages } from "../content.js";
import type { Settings } from "../options.js";
import { ifOpen, type Placement, placeBeside, placeOf } from "../place.js";
import { modalityFields, usageFields, writeUsageSpan } from "../usage.js";
import { withholdingClientUsage } from "./client-span.js";
import { recordLlmMetrics } from "./llm-metrics.js";
import { type CallDestination, Endpoint, ProviderCall } from "./provider-call.js";
import { writeHostedTools } from "./tool.js";

const BUILDERS = { chat: ag2Chat, generate_content: ag2GenerateContent, text_completion: ag2TextCompletion };

/** A request to a model. The provider's own parameters, such as `temperature` and `max_tokens`, may stand beside these. */
export interface LlmCallInput extends CallDestination {
  /** The middleware's `modelName` by default, and then the response's. */
  model?: string | undefined;
  messages?: Messages;
  /** Instructions that are sent apart from the messages. */
  system?: unknown;
  tools?: unknown;
  /** `chat` by default. */
  operation?: keyof typeof BUILDERS | undefined;
  /** The request as the provider takes it, if its parameters do not stand here. */
  request?: object | undefined;
}

export class LlmCall extends ProviderCall<Ag2ChatFields> {
  readonly kind = "llm";
  private readonly endpoint: Endpoint;
  private streamed = false;
  /** In seconds. */
  private firstOutput: number | undefined;
  readonly #operationName: string;

  constructor(settings: Settings, place: Placement, input: LlmCallInput) {
    const outer = ifOpen("llm", place.around);
    const host = outer?.unanswered ? outer : undefined;
    // A further call from inside one that has its answer is a call of its own.
    const where = outer && !host ? placeBeside(outer, place.startTime) : place;
    const endpoint = host?.endpoint ?? new Endpoint().learn(settings, {}, settings.model);
    const operation = input.operation && Object.hasOwn(BUILDERS, input.operation) ? input.operation : "chat";
    const fields = requestFields(settings, endpoint, input);
    if (!where.around) fields.agentName = settings.agentName;
    super(settings, where, host ?? BUILDERS[operation].start(settings.telemetry, fields, where));
    this.endpoint = endpoint;
    this.#operationName = operation;
    this.context = withholdingClientUsage(this);
    if (host) host.span.set(fields);
    else if (this.turn) this.turn.inferenceCalls++;
    // A call that runs a whole agent may return that agent's usage, which is on the agent's own calls.
    for (let above = where.around; above; above = above.place.around) {
      const call = ifOpen("llm", above);
      if (call?.unanswered) call.answeredInside = true;
    }
    this.#noteRequest(input, fields);
  }

  /** Once its own stream has begun, a call made from inside it comes from a listener, and is another call. */
  private get unanswered(): boolean {
    return !this.answeredInside && !this.streamed;
  }

  /** For a library that reveals the request, or its address, only after the call has started. */
  reportRequest(input: LlmCallInput): void {
    if (!this.open || this.answeredInside) return;
    attempt(() => {
      const fields = requestFields(this.settings, this.endpoint, input);
      this.span.set(fields);
      this.#noteRequest(input, fields);
    });
  }

  /** For a library that has a switch of its own for what the model says. */
  omitOutput(): void {
    this.reply.keepsContent = false;
  }

  #noteRequest(input: LlmCallInput, { providerName }: Ag2ChatFields): void {
    this.turn?.noteProvider(providerName);
    if (attempt(() => mayLoopUnseen(input.request ?? input))) this.reply.hidesRequests = true;
    if (this.turn) this.turn.offeredTools = input.tools ?? requestContent(input.request ?? input).tools;
    if (this.span.capturing) attempt(() => this.span.set(inputContent(this.root.settings, input)));
  }

  /** Tells of one chunk of a stream, which is read if it is a known provider's or in the plain form. */
  override chunk(chunk: unknown = {}): void {
    // The body of a raw HTTP response comes in pieces whether or not the answer is streamed.
    if (ArrayBuffer.isView(chunk)) return;
    // Copying each chunk would be slow, and plain ones are parsed JSON, which has no getters.
    const isPlain = typeof chunk === "object" && chunk !== null && Object.getPrototypeOf(chunk) === Object.prototype;
    this.readChunk(readInto, isPlain ? chunk : attempt(() => ownFields(Object(chunk))));
  }

  /** `chunk`, for an adapter that knows the format. */
  readChunk<Chunk>(reader: (reply: Reply, chunk: Chunk) => void, chunk: Chunk): void {
    if (!this.open || this.answeredInside) return;
    this.streamed = this.root.streamed = true;
    this.readReply(reader, chunk);
    if (this.reply.hasOutput) this.root.firstOutput ??= this.root.secondsUntil();
  }

  /** Tells what is known of the reply so far, without ending the call. */
  report(reply: unknown): void {
    this.readReply(readInto, reply);
  }

  /** For a call that was given up and then answered after all: its tokens go on a usage span, if no span has them. */
  reportLate<Value>(reply: Value, reader: (reply: Reply, value: Value) => void = readInto): void {
    if (this.open || this.answeredInside || this.reply.counts) return;
    attempt(() => {
      reader(this.reply, reply);
      this.#writeUsageSpan(placeOf({ parent: this.context }));
    });
  }

  #writeUsageSpan(place: Placement): void {
    const spend = { kind: AG2_USAGE_KIND_VALUE_MODEL_CALL, provider: this.endpoint.fields(this.reply).providerName };
    if (this.reply.counts) writeUsageSpan(this.settings, place, spend, this.reply);
  }

  /** A provider's stream ends with a reason, or at least with its usage, unless it was cut short. */
  override end(result?: unknown, endTime?: number): void {
    const { format, apiType, counts, finishReasons } = this.reply;
    const hasEnding = finishReasons.length > 0 || (apiType !== undefined && counts !== undefined);
    if (this.open && this.streamed && format && !hasEnding && !this.cancelled && result === undefined) {
      finishReasons.push("error");
      this.markFailed(undefined, "incomplete_stream");
    }
    super.end(result, endTime);
  }

  /** A reader that leaves once the model has finished gives nothing up. */
  override cancel(endTime?: number): void {
    if (this.complete) this.end(undefined, endTime);
    else super.cancel(endTime);
  }

  protected override watch(result: object): object | undefined {
    const body = bodyOf(result);
    const watched = watchStream(body, this);
    return watched === body ? result : body === result ? watched : undefined;
  }

  protected read(result: unknown): void {
    if (typeof result === "string") this.report({ messages: [result] });
    else if (typeof result === "object" && result !== null) this.report(ownFields(bodyOf(result)));
  }

  /** A stream shows every request that is made for it, but one that did not end well may lack its last counts. */
  #hasPartialUsage(): boolean {
    const { counts, hidesRequests } = this.reply;
    if (!counts) return false;
    return this.streamed ? this.cancelled || this.failure !== undefined : hidesRequests;
  }

  /** One literal, since an object that grows key by key is slower to make and to walk. */
  #responseFields(call: ReturnType<Endpoint["fields"]>, reasons: string[]): Partial<Ag2ChatFields> {
    const { reply, endpoint } = this;
    const usage = usageFields(reply, call.providerName);
    const isStream = this.streamed && !reply.cameWhole;
    const openai = call.providerName === GEN_AI_PROVIDER_NAME_VALUE_OPENAI ? reply : undefined;
    // Only what the request has not already put on the span.
    const requested = endpoint.fields();
    return {
      usageInputTokens: usage.usageInputTokens,
      usageOutputTokens: usage.usageOutputTokens,
      usageCacheReadInputTokens: usage.usageCacheReadInputTokens,
      usageCacheWriteInputTokens: usage.usageCacheWriteInputTokens,
      usageReasoningOutputTokens: usage.usageReasoningOutputTokens,
      providerName: call.providerName === requested.providerName ? undefined : call.providerName,
      requestModel: requested.requestModel ? undefined : call.requestModel,
      responseModel: call.responseModel,
      responseId: stringOf(reply.id),
      responseFinishReasons: reasons.length > 0 ? reasons : undefined,
      requestStream: isStream || undefined,
      responseTimeToFirstChunk: isStream ? this.firstOutput : undefined,
      openaiApiType: openai?.apiType,
      openaiResponseServiceTier: stringOf(openai?.serviceTier),
      openaiResponseSystemFingerprint: stringOf(openai?.systemFingerprint),
      conversationCompacted: reply.compacted || undefined,
    } as Partial<Ag2ChatFields>;
  }

  protected record(seconds: number, endTime: number | undefined): void {
    const { settings, span, reply, failure } = this;
    const call = this.endpoint.fields(reply);
    const reasons = reply.finishReasons.filter(stringOf).map(finishReason);
    const fields = this.#responseFields(call, reasons);
    span.set(fields);
    if (reply.modalities) span.set(modalityFields(reply));
    if (reply.finishReasons.includes("guardrail_intervened")) this.turn?.noteIntervention("guardrail");
    this.turn?.noteProvider(call.providerName);
    // The application decides what a thrown error means for the turn. It may never hear of one that is only reported.
    this.turn?.noteAttempt(failure?.options && failure, this.cancelled);
    if (genAiClientInferenceDuration.enabled(settings.telemetry)) {
      const labels = Object.assign(call, { operationName: this.#operationName, errorType: span.errorType });
      recordLlmMetrics(settings.telemetry, seconds, fields, labels, reply, this.context);
    }
    if (!span.recording) return;
    if (this.#hasPartialUsage()) span.otel.setAttribute(ATTR_SPANWRIGHT_PARTIAL_USAGE, true);
    writeHostedTools(settings.telemetry, span, reply, endTime);
    if (settings.writesAg2Python) this.#writeUsageSpan(placeBeside(this, endTime));
    if (!span.capturing) return;
    span.set({ outputMessages: outputMessages(settings, reply.messages, reasons, !!failure || this.cancelled) });
  }
}

function requestFields(settings: Settings, endpoint: Endpoint, input: LlmCallInput): Ag2ChatFields {
  const fields = requestSettings(input.request ?? input) as Ag2ChatFields;
  const target = endpoint.learn(settings, input, stringOf(input.model) ?? fields.requestModel).fields();
  // `Object.assign` takes several times as long.
  fields.providerName = target.providerName;
  fields.requestModel = target.requestModel;
  fields.serverAddress = target.serverAddress;
  fields.serverPort = target.serverPort;
  return fields;
}

/** `withResponse()` gives the body beside the HTTP response, and Bedrock's client a stream beside its metadata. */
function bodyOf(result: object): object {
  const beside = (key: string) => fieldOf(result, key) as object | undefined;
  const stream = beside("$metadata") && (beside("stream") ?? beside("body"));
  if (stream && Symbol.asyncIterator in Object(stream)) return stream;
  const data = beside("data");
  return typeof data === "object" && data !== null && "headers" in Object(beside("response")) ? data : result;
}
