import { AG2_USAGE_KIND_VALUE_MODEL_CALL, type Ag2ChatFields, genAiClientInferenceDuration } from "#conventions";
import { attempt } from "#runtime";
import { outputMessages } from "../content.js";
import { withholdClientUsage } from "../llm/client-span.js";
import { CallFacts } from "../llm/facts.js";
import { writeHostedTool } from "../llm/hosted-tools.js";
import { recordLlmMetrics } from "../llm/metrics.js";
import { type LlmCallInput, requestContent } from "../llm/request.js";
import { fieldOf, fieldsOf } from "../members.js";
import { Operation } from "../operation.js";
import type { Settings } from "../options.js";
import { type Place, placeBeside, placeOf } from "../place.js";
import { readInto } from "../replies/index.js";
import { Reply } from "../replies/reply.js";
import { watchStream } from "../streams/index.js";
import { writeUsageSpan } from "../usage.js";

export class LlmCall extends Operation<Ag2ChatFields> {
  readonly #facts: CallFacts;
  #reply: Reply;
  /** Whether an inner operation speaks for this one, whose own reading of the result is then not needed. */
  #claimed = false;

  static start(settings: Settings, place: Place, input: LlmCallInput): LlmCall {
    const { around } = place;
    if (around instanceof LlmCall && around.#unanswered) return around.#admit(settings, place, input);
    // A further call from inside one that is already spoken for is a call of its own.
    const where = around instanceof LlmCall && around.open ? placeBeside(around, place.startTime) : place;
    const facts = new CallFacts(input.operation);
    const fields = facts.learnRequest(settings, input);
    if (!where.around) fields.agentName = settings.agentName;
    const call = new LlmCall(settings, where, facts.builder.start(settings.telemetry, fields, where), facts);
    if (call.turn) call.turn.inferenceCalls++;
    // A call that runs a whole agent may return that agent's usage, which is on the agent's own calls.
    for (let above = where.around; above; above = above.place.around) {
      if (above instanceof LlmCall && above.#unanswered) above.#claimed = true;
    }
    call.#noteRequest(input);
    return call;
  }

  private constructor(settings: Settings, place: Place, span: LlmCall["span"] | LlmCall, facts: CallFacts) {
    super(settings, place, span);
    this.#facts = facts;
    this.#reply = new Reply(this.span.capturing);
  }

  #admit(settings: Settings, place: Place, input: LlmCallInput): LlmCall {
    this.#claimed = true;
    // What went wrong before was an attempt that is now being repeated.
    this.trouble = undefined;
    const guest = new LlmCall(settings, place, this, this.#facts);
    guest.reportRequest(input);
    return guest;
  }

  protected override absorb(guest: this): void {
    super.absorb(guest);
    this.#claimed = !guest.trouble || guest.#reply.usage !== undefined;
    this.#reply = this.#claimed || !this.open ? guest.#reply : new Reply(this.span.capturing);
  }

  get #listening(): boolean {
    return this.open && !this.#claimed;
  }

  /** Once its own stream has begun, a call made from inside it comes from a listener, and is another call. */
  get #unanswered(): boolean {
    return this.#listening && this.#facts.firstChunk === undefined;
  }

  /** For a library that reveals the request, or its address, only after the call has started. */
  reportRequest(input: LlmCallInput): void {
    if (!this.#listening) return;
    attempt(() => this.span.set(this.#facts.learnRequest(this.settings, input)));
    this.#noteRequest(input);
  }

  #noteRequest(input: LlmCallInput): void {
    this.turn?.noteProvider(this.#facts.endpoint.provider);
    if (this.span.capturing) attempt(() => this.span.set(requestContent(this.root.settings, input)));
  }

  /** Tells of one chunk of a stream, which is read if it is a known provider's or in the plain form. */
  override chunk(chunk?: unknown): void {
    // The body of a raw HTTP response comes in pieces whether or not the answer is streamed.
    if (ArrayBuffer.isView(chunk)) return;
    if (this.#listening) this.#facts.firstChunk ??= this.root.secondsUntil();
    // Copying each chunk would be slow, and plain ones are parsed JSON, which has no getters.
    this.report(isInstance(chunk) ? attempt(() => fieldsOf(chunk)) : chunk);
  }

  /** Tells what is known of the reply so far, without ending the call. */
  report(reply: unknown): void {
    if (!this.#listening) return;
    attempt(() => readInto(this.#reply, reply));
    const { error } = this.#reply;
    if (error) this.markFailed(error.message, error.type);
  }

  /** For a call that was given up and then answered after all: its tokens go on a usage span, if no span has them. */
  reportLate(reply: unknown): void {
    if (this.open || this.#claimed || this.#reply.usage) return;
    attempt(() => {
      readInto(this.#reply, reply);
      this.#writeUsageSpan(placeOf({ parent: this.context }));
    });
  }

  #writeUsageSpan(place: Place): void {
    const { usage, model } = this.#reply;
    const provider = this.#facts.providerOf(this.#reply);
    if (usage) writeUsageSpan(this.settings, place, { kind: AG2_USAGE_KIND_VALUE_MODEL_CALL, usage, provider, model });
  }

  /** A reader that leaves once the model has finished gives nothing up. */
  override cancel(endTime?: number): void {
    if (this.#reply.finishReasons.length > 0) this.end(undefined, endTime);
    else super.cancel(endTime);
  }

  override onContextValue(value: unknown): void {
    if (this.open && this.span.recording) attempt(() => withholdClientUsage(value));
  }

  protected override watch(result: object): object | undefined {
    const body = bodyOf(result);
    const watched = watchStream(body, this);
    return watched === body ? result : body === result ? watched : undefined;
  }

  protected read(result: unknown): void {
    if (typeof result === "string") this.report({ messages: [result] });
    else if (typeof result === "object" && result !== null) this.report(fieldsOf(bodyOf(result)));
  }

  protected record(seconds: number, endTime: number | undefined): void {
    const { settings, span } = this;
    const { telemetry } = settings;
    const reply = this.#reply;
    const fields = this.#facts.replyFields(reply);
    this.turn?.noteProvider(this.#facts.providerOf(reply));
    span.set(fields);
    if (genAiClientInferenceDuration.enabled(telemetry)) {
      recordLlmMetrics(telemetry, seconds, fields, this.#facts.metricFields(reply, span.errorType), this.context);
    }
    if (!span.recording) return;
    for (const tool of reply.hostedTools) writeHostedTool(telemetry, span, tool, endTime);
    if (settings.writesAg2Python) this.#writeUsageSpan(placeBeside(this, endTime));
    if (!span.capturing) return;
    const reasons = fields.responseFinishReasons ?? [];
    span.set({ outputMessages: outputMessages(settings, reply.messages, reasons, this.trouble ? "error" : "stop") });
  }
}

/** `withResponse()` gives the body beside the HTTP response. */
function bodyOf(result: object): object {
  const data = fieldOf(result, "data");
  return typeof data === "object" && data !== null && "headers" in Object(fieldOf(result, "response")) ? data : result;
}

function isInstance(value: unknown): value is object {
  return typeof value === "object" && value !== null && Object.getPrototypeOf(value) !== Object.prototype;
}
