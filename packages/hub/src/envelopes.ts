import {
  EVENT_ENVELOPE_REJECTED,
  type NetworkChannelSpan,
  type NetworkEnvelopeSpan,
  networkEnvelope,
} from "#conventions";
import { runAtExit, withdrawFromExit } from "#mirror/internal";
import { attempt } from "#runtime";
import { parseTraceparent } from "#runtime/envelopes";
import { runToEnd } from "#runtime/watch";
import type { Agents } from "./agents.js";
import type { Channels } from "./channels.js";
import { errorFields } from "./errors.js";
import type { Envelope } from "./payloads.js";
import type { Recorder } from "./recorder.js";
import { authorOf } from "./replies.js";
import { stamp } from "./stamp.js";
import { trigger } from "./trigger.js";

/** An envelope's id or, where the hub has yet to give it one, the envelope itself. */
type EnvelopeKey = string | Envelope;
const keyOf = (envelope: Envelope): EnvelopeKey => envelope.envelope_id || envelope;

/** An envelope on its way through the hub. */
interface Delivery {
  readonly span: NetworkEnvelopeSpan;
  readonly key: EnvelopeKey;
  readonly stamped: Envelope;
  failures: number;
  firstErrorType?: string;
}

/** Invitations, acknowledgements and task bookkeeping, which the channel's and the task's spans stand for. */
export function isProtocolEnvelope({ event_type: type }: Envelope): boolean {
  return type.startsWith("ag2.channel.") || type.startsWith("ag2.task.");
}

/** A traceparent is not enough to tell, since a reply made by copying its question carries the question's. */
function isCopyOf(original: Envelope, other: Envelope): boolean {
  if (original.envelope_id) return original.envelope_id === other.envelope_id;
  return (original.causation_id || "") === (other.causation_id || "");
}

export class Envelopes {
  readonly #recorder: Recorder;
  readonly #channels: Channels;
  readonly #agents: Agents;
  /** By span id. */
  readonly #underWay = new Map<string, Delivery>();
  readonly #byKey = new Map<EnvelopeKey, Delivery>();

  constructor(recorder: Recorder, channels: Channels, agents: Agents) {
    this.#recorder = recorder;
    this.#channels = channels;
    this.#agents = agents;
  }

  begin(sent: Envelope): Delivery {
    if (this.#underWay.size >= this.#recorder.maxOpenSpans) this.#cutShortOldest();
    const span = this.#startSpan(sent, this.#channels.spans.get(sent.channel_id));
    const context = span.otel.spanContext();
    const delivery = { span, key: keyOf(sent), stamped: stamp(sent, context), failures: 0 };
    this.#underWay.set(context.spanId, delivery);
    this.#byKey.set(delivery.key, delivery);
    runAtExit(this.cutShort);
    return delivery;
  }

  /** Runs `send` within the delivery's span, and ends that when it has returned, thrown or settled. */
  follow<Result>(delivery: Delivery, send: (stamped: Envelope) => Result): Result {
    const finish = () => attempt(() => this.#end(delivery));
    return runToEnd(delivery.span, () => send(delivery.stamped), finish);
  }

  countFailure(envelope: Envelope, errorType: string): void {
    const delivery = this.#find(envelope);
    if (!delivery) return;
    delivery.failures++;
    delivery.firstErrorType ??= errorType;
  }

  onRejected(envelope: Envelope, error: unknown): void {
    const { channel_id: channelId, sender_id: senderId, event_type: eventType } = envelope;
    const fields = { senderId, eventType, ...errorFields(error) };
    const fail = (span: NetworkEnvelopeSpan) =>
      span.fail(fields.errorMessage, { type: fields.errorType, exception: false });
    const underWay = this.#find(envelope)?.span;
    if (this.#channels.spans.get(channelId) || isProtocolEnvelope(envelope)) {
      this.#channels.addEvent(channelId, EVENT_ENVELOPE_REJECTED, fields, fields.errorType);
      if (underWay) fail(underWay);
      return;
    }
    // With no channel span to hold the event, a send to a closed or unknown channel would leave no trace.
    const span = underWay ?? this.#startSpan(envelope, this.#channels.spans.recentlyEnded(channelId));
    span.addEvent(EVENT_ENVELOPE_REJECTED, fields);
    fail(span);
    if (!underWay) this.#recorder.finish(span);
  }

  readonly cutShort = (): void => {
    for (const delivery of this.#underWay.values()) this.#cutShort(delivery);
  };

  /** Deliveries that never settle would otherwise pile up. */
  #cutShortOldest(): void {
    this.#recorder.reportTooManyOpen("envelopes");
    const [oldest] = this.#underWay.values();
    if (oldest) this.#cutShort(oldest);
  }

  #cutShort(delivery: Delivery): void {
    delivery.span.set({ spanCutShort: true });
    this.#end(delivery);
  }

  #startSpan(envelope: Envelope, inChannel: NetworkChannelSpan | undefined): NetworkEnvelopeSpan {
    const fields = {
      channelId: envelope.channel_id,
      senderId: envelope.sender_id,
      eventType: envelope.event_type,
      envelopeId: envelope.envelope_id || undefined,
      causationId: envelope.causation_id || undefined,
      audience: envelope.audience ?? undefined,
    };
    const triggeredBy = trigger();
    const author = envelope.causation_id ? authorOf(envelope, this.#agents.nameOf(envelope.sender_id)) : undefined;
    const links = { inChannel, triggeredBy, writtenBy: author?.spanId === triggeredBy?.spanId ? undefined : author };
    return networkEnvelope.start(this.#recorder.telemetry, fields, { root: true, links });
  }

  /** The hub may report on the envelope as it was sent, as it was stamped, or on a copy of either. */
  #find(envelope: Envelope): Delivery | undefined {
    const named = this.#underWay.get(parseTraceparent(envelope.trace_id)?.spanId ?? "");
    if (named && isCopyOf(named.stamped, envelope)) return named;
    // The same envelope may be under way twice, and then only the active span tells which is meant.
    const active = this.#underWay.get(trigger()?.spanId ?? "");
    return active?.key === keyOf(envelope) ? active : (this.#byKey.get(keyOf(envelope)) ?? this.#byKey.get(envelope));
  }

  #end(delivery: Delivery): void {
    const { span, key, failures, firstErrorType } = delivery;
    if (!this.#underWay.delete(span.otel.spanContext().spanId)) return;
    this.#byKey.delete(key);
    if (this.#underWay.size === 0) withdrawFromExit(this.cutShort);
    if (failures > 0) {
      span.set({ dispatchFailures: failures });
      span.fail(undefined, { type: firstErrorType, message: `${failures} dispatch failure(s)`, exception: false });
    }
    this.#recorder.finish(span);
  }
}
