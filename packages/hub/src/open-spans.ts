import { runAtExit, withdrawFromExit } from "#mirror/internal";
import { Recent } from "#runtime/envelopes";
import { EventBuffer, eventLimit, type PendingEvent } from "./event-buffer.js";
import type { Endable, Recorder } from "./recorder.js";

interface LongLivedSpan extends Endable {
  set(fields: { spanCutShort?: boolean; spanDroppedEvents?: number }): void;
}

/** Late callbacks come within moments of an end, so few ended spans need remembering. */
const REMEMBERED_ENDS = 256;

/** The spans of channels, or of agents, by id: each lasts from one callback to another. */
export class OpenSpans<Span extends LongLivedSpan> {
  readonly #recorder: Recorder;
  readonly #open = new Map<string, { span: Span; events: EventBuffer<Span> }>();
  readonly #ended = new Recent<Span>(REMEMBERED_ENDS);

  constructor(recorder: Recorder) {
    this.#recorder = recorder;
  }

  get(id: string): Span | undefined {
    return this.#open.get(id)?.span;
  }

  /** Nothing once the id is in use again. */
  recentlyEnded(id: string): Span | undefined {
    return this.#open.has(id) ? undefined : this.#ended.get(id);
  }

  open(id: string, span: Span): Span {
    // One place is kept for the event that says how it ended.
    this.#open.set(id, { span, events: new EventBuffer(eventLimit(span.otel) - 1) });
    runAtExit(this.cutShort);
    return span;
  }

  addEvent(id: string, event: PendingEvent<Span>): void {
    const entry = this.#open.get(id);
    if (entry?.span.recording) entry.events.hold(event);
  }

  /** `conclude` runs after the held events have been added. */
  end(id: string, conclude?: (span: Span) => void): void {
    const entry = this.#open.get(id);
    if (!entry) return;
    const { span, events } = entry;
    this.#open.delete(id);
    this.#ended.set(id, span);
    if (this.#open.size === 0) withdrawFromExit(this.cutShort);
    events.release(span);
    if (events.dropped > 0) span.set({ spanDroppedEvents: events.dropped });
    conclude?.(span);
    this.#recorder.finish(span);
  }

  readonly cutShort = (): void => {
    for (const id of [...this.#open.keys()]) this.end(id, (span) => span.set({ spanCutShort: true }));
  };
}
