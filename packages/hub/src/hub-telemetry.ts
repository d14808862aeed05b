import { EVENT_DISPATCH_FAILED, EVENT_EXPECTATION, EVENT_TURN_FAILED } from "#conventions";
import type { MirrorStats, MirrorStore } from "#mirror/internal";
import { attempt, createTelemetry, knownOptions, TELEMETRY_OPTIONS, type TelemetryOptions } from "#runtime";
import { Agents } from "./agents.js";
import { Channels } from "./channels.js";
import { recordRead, recordWrite } from "./checkpoints.js";
import { Envelopes, isProtocolEnvelope } from "./envelopes.js";
import { errorFields } from "./errors.js";
import type {
  AgentPayload,
  ChannelMetadata,
  ChannelPayload,
  Envelope,
  Expectation,
  Passport,
  Stamped,
  TaskPayload,
  Violation,
} from "./payloads.js";
import { Recorder, type Subscriber } from "./recorder.js";
import { recordTask } from "./tasks.js";

export interface HubTelemetryOptions extends TelemetryOptions {
  /** Where hub spans are mirrored. Without it they only go to the tracer provider. */
  store?: MirrorStore;
  /** How many channels, how many agents and how many envelopes may have an open span. The default is 20,000. */
  maxOpenSpans?: number;
}

/** Traces a hub's envelopes, channels, tasks and agents. No method throws an error of its own, or needs awaiting. */
export class HubTelemetry {
  readonly #recorder: Recorder;
  readonly #channels: Channels;
  readonly #agents: Agents;
  readonly #envelopes: Envelopes;

  constructor(options: HubTelemetryOptions = {}) {
    const known = knownOptions(options, { ...TELEMETRY_OPTIONS, store: true, maxOpenSpans: true });
    const { store, maxOpenSpans = 20_000, ...telemetryOptions } = known;
    this.#recorder = new Recorder(createTelemetry(telemetryOptions), store, maxOpenSpans);
    this.#channels = new Channels(this.#recorder);
    this.#agents = new Agents(this.#recorder);
    this.#envelopes = new Envelopes(this.#recorder, this.#channels, this.#agents);
  }

  /** What has reached the store, what waits and what was lost. */
  get stats(): MirrorStats | undefined {
    return this.#recorder.stats;
  }

  /**
   * Starts a trace for a message. `send` gets a copy with the traceparent in `trace_id`, to log and then deliver;
   * what it returns or throws is passed on. Protocol envelopes, and all envelopes while tracing is off, pass as they are.
   */
  traceEnvelope<Sent extends Envelope, Result>(envelope: Sent, send: (stamped: Stamped<Sent>) => Result): Result {
    const delivery = this.#whenOn(() => (isProtocolEnvelope(envelope) ? undefined : this.#envelopes.begin(envelope)));
    const sendAny = send as (stamped: Envelope) => Result;
    return delivery ? this.#envelopes.follow(delivery, sendAny) : sendAny(envelope);
  }

  /** Makes no span of its own, but resumes a channel from before a restart. */
  onEnvelopePosted(envelope: Envelope, metadata?: ChannelMetadata): void {
    this.#whenOn(() => this.#channels.resumeIfLive(envelope.channel_id, metadata));
  }

  onEnvelopeRejected(envelope: Envelope, error: unknown): void {
    this.#whenOn(() => this.#envelopes.onRejected(envelope, error));
  }

  /** Called within `traceEnvelope`, it also fails the envelope's span. A blocked or offline recipient belongs here too. */
  onDispatchFailed(envelope: Envelope, recipientId: string, error: unknown): void {
    this.#whenOn(() => {
      const fields = { recipientId, ...errorFields(error) };
      this.#envelopes.countFailure(envelope, fields.errorType);
      this.#channels.addEvent(envelope.channel_id, EVENT_DISPATCH_FAILED, fields, fields.errorType);
    });
  }

  onTurnFailed(channelId: string, agentId: string, envelopeId: string, error: unknown): void {
    this.#whenOn(() => {
      const fields = { agentId, envelopeId, ...errorFields(error) };
      this.#channels.addEvent(channelId, EVENT_TURN_FAILED, fields, fields.errorType);
    });
  }

  onExpectationFired(channelId: string, expectation: Expectation, violation?: Violation): void {
    this.#whenOn(() => {
      const { name, on_violation: action } = expectation;
      const expectationViolators = [...(violation?.violator_ids ?? [])];
      const fields = { expectationName: name, expectationOnViolation: action, expectationViolators };
      this.#channels.addEvent(channelId, EVENT_EXPECTATION, fields, `${name} ${action}`);
    });
  }

  /** `kind` is `created`, `opened`, `closed` or `expired`. Others are ignored. */
  onChannelEvent(channelId: string, kind: string, payload?: ChannelPayload): void {
    this.#whenOn(() => this.#channels.onEvent(channelId, kind, payload ?? {}));
  }

  /** `kind` is `registered`, `unregistered`, `resume_set`, `observation_recorded`, `skill_set` or `rule_set`. */
  onAgentEvent(agentId: string, kind: string, payload?: AgentPayload): void {
    this.#whenOn(() => this.#agents.onEvent(agentId, kind, payload ?? {}));
  }

  onInboxPressure(agentId: string, pending: number, cap: number): void {
    this.#whenOn(() => this.#agents.onInboxPressure(agentId, pending, cap));
  }

  /** `kind` is `completed`, `failed`, `expired`, `cancelled` or `mirror_failed`. Others are ignored. */
  onTaskEvent(taskId: string, kind: string, payload?: TaskPayload): void {
    this.#whenOn(() => {
      const channel = this.#channels.spans.get(payload?.channel_id ?? "");
      recordTask(this.#recorder, taskId, kind, payload ?? {}, channel);
    });
  }

  /** Adds an event to the active span. `state` is what was saved, or its size in bytes; only the size is recorded. */
  onCheckpointWrite(taskId: string, state?: unknown): void {
    this.#whenOn(() => recordWrite(this.#recorder.telemetry, taskId, state));
  }

  /** Adds an event to the active span. `found` is the state that was read, or whether there was one. */
  onCheckpointRead(taskId: string, found?: unknown): void {
    this.#whenOn(() => recordRead(this.#recorder.telemetry, taskId, found));
  }

  /** After a restart, gives a channel that is still open a span for its envelopes and events. */
  resumeChannel(channelId: string, metadata?: ChannelMetadata): void {
    this.#whenOn(() => this.#channels.resume(channelId, metadata));
  }

  /** After a restart, gives an agent that is still registered a lifetime. */
  resumeAgent(agentId: string, passport?: Passport): void {
    this.#whenOn(() => this.#agents.resume(agentId, passport?.name));
  }

  /** Gives a function that undoes it. */
  subscribe(subscriber: Subscriber): () => void {
    this.#recorder.subscribers.add(subscriber);
    return () => this.unsubscribe(subscriber);
  }

  unsubscribe(subscriber: Subscriber): void {
    this.#recorder.subscribers.delete(subscriber);
  }

  /** Resolves when the spans that have ended are in the store and exported, or that has failed. */
  flush(): Promise<void> {
    return this.#recorder.flush();
  }

  /** Ends whatever is open, marked as cut short, and flushes. The tracer provider is left running. */
  shutdown(): Promise<void> {
    attempt(() => {
      this.#envelopes.cutShort();
      this.#channels.spans.cutShort();
      this.#agents.spans.cutShort();
      this.#recorder.reportIfNothingWasRecorded();
    });
    return this.flush();
  }

  #whenOn<Result>(record: () => Result): Result | undefined {
    return attempt(() => (this.#recorder.isOn() ? record() : undefined));
  }
}
