import { trace } from "@opentelemetry/api";
import {
  type Ag2AgentFields,
  ag2Agent,
  GEN_AI_OPERATION_NAME_VALUE_INVOKE_AGENT,
  GEN_AI_OPERATION_NAME_VALUE_INVOKE_WORKFLOW,
  genAiInvokeAgentDuration,
  genAiInvokeAgentInferenceCalls,
  genAiInvokeAgentToolCalls,
  invokeWorkflow,
} from "#conventions";
import { attempt } from "#runtime";
import { parseTraceparent, rememberTurn } from "#runtime/envelopes";
import { inputMessages, type Messages, outputMessages } from "../content.js";
import { Operation } from "../operation.js";
import { type Settings, UNKNOWN } from "../options.js";
import { OPERATION, type Place } from "../place.js";
import { watchStream } from "../streams/index.js";
import { textOf } from "../values.js";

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

export class Turn extends Operation<Ag2AgentFields> {
  readonly agentName: string;
  /** Its own calls, without those of the agents that it calls. */
  inferenceCalls = 0;
  toolCalls = 0;
  readonly #workflow: boolean;
  #provider: string | undefined;
  #envelopeId: unknown;

  static start(settings: Settings, place: Place, input: TurnInput): Turn {
    const { description, conversationId, envelope, messages, merge } = input;
    const workflow = input.workflow === true;
    const name = textOf(input.agentName) ?? settings.agentName;
    const { around } = place;
    const same = merge && around instanceof Turn && (!name || name === around.agentName) ? around : undefined;
    const host = same?.open && same;
    const agentName = same?.agentName ?? name ?? UNKNOWN;
    const fields = { agentName, agentDescription: textOf(description), conversationId: textOf(conversationId) };
    if (host) {
      host.span.set(fields);
      return new Turn(settings, place, host, agentName, workflow);
    }

    const { trace_id: traceparent, envelope_id: envelopeId } = (envelope ?? {}) as Record<string, unknown>;
    const underEnvelope = placeUnder(traceparent, place);
    const { parent, startTime } = underEnvelope ?? place;
    const options = { parent, startTime, inherit: !underEnvelope };
    const { telemetry, provider: providerName, model: requestModel } = settings;
    const span = workflow
      ? invokeWorkflow.start(telemetry, fields, options)
      : ag2Agent.start(telemetry, { ...fields, providerName, requestModel }, options);
    if (span.capturing) attempt(() => span.set({ inputMessages: inputMessages(settings, messages) }));
    const turn = new Turn(settings, underEnvelope ?? place, span, agentName, workflow);
    turn.#envelopeId = envelopeId;
    turn.#rememberForReply();
    return turn;
  }

  private constructor(settings: Settings, place: Place, span: Turn["span"] | Turn, name: string, workflow: boolean) {
    super(settings, place, span);
    this.turn = this.root;
    this.agentName = name;
    this.#workflow = workflow;
    this.#provider = settings.provider;
  }

  /** The first model call's provider is the turn's. */
  noteProvider(providerName: string | undefined): void {
    if (!providerName || this.#provider || this.#workflow) return;
    this.#provider = providerName;
    this.span.set({ providerName });
  }

  /** While this turn runs, it may yet recover from what went wrong inside it. */
  protected override absorb(guest: this): void {
    if (!this.open) super.absorb(guest);
  }

  protected override watch(result: object): object | undefined {
    return watchStream(result, this);
  }

  protected read(result: unknown): void {
    if (!this.span.capturing || !textOf(result)) return;
    this.span.set({ outputMessages: outputMessages(this.settings, [result], [], "stop") });
  }

  /** At the start and again at the end, since only recent turns are remembered and this one may be long. */
  #rememberForReply(): void {
    if (this.#envelopeId) rememberTurn(this.#envelopeId, this.agentName, this.span.otel.spanContext());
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
function placeUnder(traceparent: unknown, { parent, around, startTime }: Place): Place | undefined {
  const envelope = parseTraceparent(traceparent);
  const caller = around?.turn;
  if (!envelope || (caller?.open && caller.span.otel.spanContext().traceId === envelope.traceId)) return undefined;
  const isActive = trace.getSpanContext(parent)?.spanId === envelope.spanId;
  const detached = parent.deleteValue(OPERATION);
  return { parent: isActive ? detached : trace.setSpanContext(detached, envelope), around: undefined, startTime };
}
