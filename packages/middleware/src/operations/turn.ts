import { trace } from "@opentelemetry/api";
import {
  type Ag2AgentFields,
  ATTR_SPANWRIGHT_INTERVENTIONS,
  ag2Agent,
  GEN_AI_OPERATION_NAME_VALUE_INVOKE_AGENT,
  GEN_AI_OPERATION_NAME_VALUE_INVOKE_WORKFLOW,
  GEN_AI_TRANSFER_MODE_VALUE_RETURN_TO_CALLER,
  genAiInvokeAgentDuration,
  genAiInvokeAgentInferenceCalls,
  genAiInvokeAgentToolCalls,
  invokeWorkflow,
} from "#conventions";
import { stringOf } from "#providers";
import { attempt } from "#runtime";
import { parseTraceparent, rememberTurn } from "#runtime/envelopes";
import { fieldOf, watchStream } from "#runtime/watch";
import { inputMessages, type Messages, outputMessages } from "../content.js";
import { type Failure, Operation } from "../operation.js";
import { type Settings, UNKNOWN } from "../options.js";
import { ifOpen, type Placement } from "../place.js";

export interface TurnInput {
  /** The middleware's `agentName` by default. */
  agentName?: string | undefined;
  description?: string | undefined;
  /** Goes on this span and on every GenAI span below it. */
  conversationId?: string | undefined;
  /** The hub's message that the turn answers. Its `trace_id` holds a traceparent. */
  envelope?: object | null | undefined;
  messages?: Messages;
  /** The application drives the flow, and not a model. */
  workflow?: boolean | undefined;
  /** For adapters: this may be the very turn that is running, if it does not name another agent. */
  merge?: boolean | undefined;
}

/** What kept an agent from going on as its model would have. */
export type Intervention = "guardrail" | "approval_requested" | "approval_denied" | "step_limit";

export class Turn extends Operation<Ag2AgentFields> {
  readonly kind = "turn";
  readonly agentName: string | undefined;
  /** Its own calls, without those of the agents that it calls. */
  inferenceCalls = 0;
  toolCalls = 0;
  /** The tools of the turn's latest model call, in the provider's shape. */
  offeredTools: unknown;
  #interventions: Set<Intervention> | undefined;
  readonly #workflow: boolean;
  #hasProvider = false;
  #lastCallCancelled = false;
  readonly #envelopeId: unknown;

  constructor(settings: Settings, place: Placement, input: TurnInput) {
    const { description, conversationId, envelope, messages, merge } = input;
    const workflow = input.workflow === true;
    const name = stringOf(input.agentName) ?? settings.agentName;
    const outer = merge && place.around?.kind === "turn" ? (place.around as Turn) : undefined;
    const same = !name || name === outer?.agentName ? outer : undefined;
    const host = same?.open ? same : undefined;
    const agentName = same?.agentName ?? name ?? settings.unnamedAgent;
    const fields = { agentName, agentDescription: stringOf(description), conversationId: stringOf(conversationId) };
    const { trace_id: traceparent, envelope_id: envelopeId } = (envelope ?? {}) as Record<string, unknown>;
    const where = (host ? undefined : placeUnder(traceparent, place)) ?? place;
    const options = { ...where, inherit: where === place };
    const { telemetry, provider: providerName, model: requestModel } = settings;
    const start = () =>
      workflow
        ? invokeWorkflow.start(telemetry, fields, options)
        : ag2Agent.start(telemetry, { ...fields, providerName, requestModel }, options);
    super(settings, where, host ?? start());
    this.turn = this.root;
    this.agentName = agentName;
    this.#workflow = workflow;
    this.#envelopeId = envelopeId;
    this.#rememberForReply();
    const caller = workflow ? undefined : ifOpen("tool", where.around);
    caller?.noteTransfer(agentName, GEN_AI_TRANSFER_MODE_VALUE_RETURN_TO_CALLER);
    if (host) host.span.set(fields);
    else if (this.span.capturing) attempt(() => this.span.set({ inputMessages: inputMessages(settings, messages) }));
  }

  /** The provider of the first model call is the turn's. */
  noteProvider(providerName: string): void {
    if (providerName === UNKNOWN || this.settings.provider || this.#workflow) return;
    if (!this.#hasProvider || this.inferenceCalls === 1) this.span.set({ providerName });
    this.#hasProvider = true;
  }

  noteIntervention(intervention: Intervention): void {
    if (this.host) this.host.noteIntervention(intervention);
    else if (this.span.recording) {
      this.#interventions = (this.#interventions ?? new Set()).add(intervention);
      this.span.otel.setAttribute(ATTR_SPANWRIGHT_INTERVENTIONS, [...this.#interventions]);
    }
  }

  /** A turn fails with its last model call, unless another follows. */
  noteAttempt(failure: Failure | undefined, cancelled: boolean): void {
    this.attempted = { failure };
    this.#lastCallCancelled = cancelled;
  }

  /** Node's HTTP client throws the same error for a request that was aborted as for a lost connection. */
  override fail(error: unknown, endTime?: number): void {
    if (this.#lastCallCancelled && fieldOf(error, "code") === "ECONNRESET") this.cancel(endTime);
    else super.fail(error, endTime);
  }

  protected override watch(result: object): object | undefined {
    return "consumeStream" in result && "textStream" in result ? this.#awaitRun(result) : watchStream(result, this);
  }

  /**
   * The result of the AI SDK's `streamText` cannot be followed without reading it, and its run starts a moment after it
   * is returned. So the turn stays open for that run to join, and then lasts as long.
   */
  #awaitRun(result: object): object {
    const returnedAt = Date.now();
    this.complete = true;
    this.idle();
    setTimeout(() => this.end(undefined, returnedAt));
    return result;
  }

  protected read(result: unknown): void {
    if (!this.span.capturing || !stringOf(result)) return;
    this.span.set({ outputMessages: outputMessages(this.settings, [result], ["stop"]) });
  }

  /** At the start and again at the end, since only recent turns are remembered and this one may be long. */
  #rememberForReply(): void {
    if (this.#envelopeId) rememberTurn(this.#envelopeId, this.agentName ?? UNKNOWN, this.span.otel.spanContext());
  }

  protected record(seconds: number): void {
    this.#rememberForReply();
    const { telemetry, model } = this.settings;
    if (!genAiInvokeAgentDuration.enabled(telemetry)) return;
    const fields = {
      operationName: this.#workflow
        ? GEN_AI_OPERATION_NAME_VALUE_INVOKE_WORKFLOW
        : GEN_AI_OPERATION_NAME_VALUE_INVOKE_AGENT,
      agentName: this.agentName,
      requestModel: this.#workflow ? undefined : model,
      errorType: this.span.errorType,
    };
    genAiInvokeAgentDuration.record(telemetry, seconds, fields, this.context);
    genAiInvokeAgentInferenceCalls.record(telemetry, this.inferenceCalls, fields, this.context);
    genAiInvokeAgentToolCalls.record(telemetry, this.toolCalls, fields, this.context);
  }
}

/** Gives `undefined` if the turn belongs where it is: a sub-agent may be handed the envelope that its caller answers. */
function placeUnder(traceparent: unknown, { parent, around, startTime }: Placement): Placement | undefined {
  const envelope = parseTraceparent(traceparent);
  const caller = around?.turn;
  if (!envelope || (caller?.open && caller.span.otel.spanContext().traceId === envelope.traceId)) return undefined;
  const isActive = trace.getSpanContext(parent)?.spanId === envelope.spanId;
  return { parent: isActive ? parent : trace.setSpanContext(parent, envelope), around: undefined, startTime };
}
