import {
  EVENT_CLOSED,
  EVENT_EXPIRED,
  EVENT_OPENED,
  type NetworkChannelShape,
  type NetworkChannelSpan,
  networkChannel,
} from "#conventions";
import { addPending } from "./event-buffer.js";
import { OpenSpans } from "./open-spans.js";
import type { ChannelMetadata, ChannelPayload } from "./payloads.js";
import type { Recorder } from "./recorder.js";
import { trigger } from "./trigger.js";

type Events = NetworkChannelShape["events"];

const LIVE_STATES: readonly unknown[] = ["pending", "active"];

export class Channels {
  readonly spans: OpenSpans<NetworkChannelSpan>;
  readonly #recorder: Recorder;

  constructor(recorder: Recorder) {
    this.#recorder = recorder;
    this.spans = new OpenSpans(recorder, "channels");
  }

  onEvent(id: string, kind: string, { metadata, reason }: ChannelPayload): void {
    if (kind === "created") {
      if (!this.spans.get(id)) this.#start(id, metadata, false);
    } else if (kind === "opened") {
      if (!this.spans.recentlyEnded(id)) this.resume(id, metadata);
      this.addEvent(id, EVENT_OPENED, {});
    } else if (kind === "closed" || kind === "expired") {
      if (!this.spans.recentlyEnded(id)) this.resume(id, metadata);
      this.spans.end(id, (span) => {
        span.addEvent(kind === "closed" ? EVENT_CLOSED : EVENT_EXPIRED, { reason: reason ?? "" });
        if (kind === "expired") span.fail(undefined, { type: kind, message: kind, exception: false });
      });
    }
  }

  resume(id: string, metadata?: ChannelMetadata | null): NetworkChannelSpan {
    return this.spans.get(id) ?? this.#start(id, metadata, true);
  }

  /** Traffic on a live channel that has no span means that the hub has restarted. */
  resumeIfLive(id: string, metadata: ChannelMetadata | undefined): void {
    if (LIVE_STATES.includes(metadata?.state) && !this.spans.recentlyEnded(id)) this.resume(id, metadata);
  }

  /** `variant` tells apart events of one name, such as by their error types. */
  addEvent<Name extends keyof Events>(id: string, name: Name, fields: Events[Name], variant?: string): void {
    const event = { name, fields, variant };
    if (this.spans.get(id)) {
      this.spans.addEvent(id, event);
      return;
    }
    // The channel may have closed already, and then nothing would end a span left open. So the event gets a brief one.
    const brief = this.#startSpan(id, undefined, true);
    addPending(brief, event);
    this.#recorder.finish(brief);
  }

  #start(id: string, metadata: ChannelPayload["metadata"], resumed: boolean): NetworkChannelSpan {
    return this.spans.open(id, this.#startSpan(id, metadata, resumed));
  }

  #startSpan(channelId: string, metadata: ChannelPayload["metadata"], resumed: boolean): NetworkChannelSpan {
    const fields = {
      channelId,
      manifestType: metadata?.manifest?.type ?? (resumed ? undefined : "channel"),
      creatorId: metadata?.creator_id ?? undefined,
      spanResumed: resumed || undefined,
    };
    return networkChannel.start(this.#recorder.telemetry, fields, { root: true, links: { triggeredBy: trigger() } });
  }
}
