import type { SpanContext } from "@opentelemetry/api";
import {
  EVENT_ENVELOPE_REJECTED,
  type NetworkChannelSpan,
  type NetworkEnvelopeSpan,
  networkEnvelope,
} from "#conventions";
import { runAtExit, withdrawFromExit } from "#mirror/internal";
import { formatTraceparent, parseTraceparent, Recent } from "#runtime/envelopes";
import type { Agents } from "./agents.js";
import type { Channels } from "./channels.js";
import { errorFields } from "./errors.js";
import type { Envelope } from "./payloads.js";
import { logFault, type Recorder } from "./recorder.js";
import { findTurn } from "./replies.js";
import { trigger } from "./trigger.js";

/** An envelope on its way through the hub. */
interface Delivery {
  readonly span: NetworkEnvelopeSpan;
  readonly sent: Envelope;
  readonly stamped: Envelope;
  failures: number;
  firstErrorType?: string;
}

/** Invitations, acknowledgements and task bookkeeping, which the channel's and the task's spans stand for. */
export function isProtocolEnvelope({ event_type: type }: Envelope): boolean {
  return type.startsWith("ag2.channel.") || type.startsWith("ag2.task.");
}

export class Envelopes {
  readonly #recorder: Recorder;
  readonly #channels: Channels;
  readonly #agents: Agents;
  /** By span id. */
  readonly #underWay = new Map<string, Delivery>();
  /** The ids of our own spans: a reply made by copying its question carries one of these, not a turn's. */
  readonly #issued = new Recent<true>(1024);

  constructor(recorder: Recorder, channels: Channels, agents: Agents) {
    this.#recorder = recorder;
    this.#channels = channels;
    this.#agents = agents;
  }

  begin(sent: Envelope): Delivery {
    const span = this.#startSpan(sent, this.#channels.spans.get(sent.channel_id));
    const context = span.otel.spanContext();
    const traceparent = formatTraceparent(context);
    const delivery = { span, sent, stamped: traceparent ? { ...sent, trace_id: traceparent } : sent, failures: 0 };
    this.#underWay.set(context.spanId, delivery);
    this.#issued.set(context.spanId, true);
    runAtExit(this.cutShort);
    return delivery;
  }

  /** Runs `send` within the delivery's span, and ends that when it has returned, thrown or settled. */
  follow<Result>(delivery: Delivery, send: (stamped: Envelope) => Result): Result {
    const succeed = <Value>(value: Value) => {
      this.#end(delivery);
      return value;
    };
    const fail = (error: unknown) => {
      delivery.span.fail(error);
      this.#end(delivery);
      throw error;
    };
    let result: Result;
    try {
      result = delivery.span.within(() => send(delivery.stamped));
    } catch (error) {
      return fail(error);
    }
    const isPending = typeof (result as Partial<PromiseLike<unknown>> | undefined)?.then === "function";
    return isPending ? (Promise.resolve(result).then(succeed, fail) as Result) : succeed(result);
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
    if (this.#channels.spans.get(channelId)) {
      this.#channels.addEvent(channelId, `${EVENT_ENVELOPE_REJECTED} ${fields.errorType}`, (span, time) =>
        span.addEvent(EVENT_ENVELOPE_REJECTED, fields, time),
      );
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
    for (const delivery of this.#underWay.values()) {
      delivery.span.set({ spanCutShort: true });
      this.#end(delivery);
    }
  };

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
    const author = envelope.causation_id ? this.#authorOf(envelope) : undefined;
    const links = { inChannel, triggeredBy, writtenBy: author?.spanId === triggeredBy?.spanId ? undefined : author };
    return networkEnvelope.start(this.#recorder.telemetry, fields, { root: true, links });
  }

  #authorOf(reply: Envelope): SpanContext | undefined {
    const claimed = parseTraceparent(reply.trace_id);
    if (claimed && !this.#issued.get(claimed.spanId)) return claimed;
    return findTurn(reply, this.#agents.nameOf(reply.sender_id));
  }

  #find(envelope: Envelope): Delivery | undefined {
    const isIt = ({ sent, stamped }: Delivery) =>
      envelope === sent || envelope === stamped || (!!sent.envelope_id && sent.envelope_id === envelope.envelope_id);
    const named = this.#underWay.get(parseTraceparent(envelope.trace_id)?.spanId ?? trigger()?.spanId ?? "");
    return named && isIt(named) ? named : [...this.#underWay.values()].find(isIt);
  }

  #end({ span, failures, firstErrorType }: Delivery): void {
    try {
      if (!this.#underWay.delete(span.otel.spanContext().spanId)) return;
      if (this.#underWay.size === 0) withdrawFromExit(this.cutShort);
      if (failures > 0) {
        span.set({ dispatchFailures: failures });
        span.fail(undefined, { type: firstErrorType, message: `${failures} dispatch failure(s)`, exception: false });
      }
      this.#recorder.finish(span);
    } catch (error) {
      logFault(error);
    }
  }
}
