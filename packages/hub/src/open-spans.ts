import type { AgentLifetimeSpan, NetworkChannelSpan } from "#conventions";
import { runAtExit, withdrawFromExit } from "#mirror/internal";
import { Recent } from "#runtime/envelopes";
import { EventBuffer, type PendingEvent } from "./event-buffer.js";
import type { Recorder } from "./recorder.js";

type LongLivedSpan = AgentLifetimeSpan | NetworkChannelSpan;

interface Entry<Span> {
  span: Span;
  events: EventBuffer;
  /** Higher for a later use. */
  lastUse: number;
}

/** Ending this share of the spans at once spreads the cost of finding the idlest. */
const SHARE_ENDED_WHEN_FULL = 0.01;
/** Late callbacks come within moments of an end, so few ended spans need remembering. */
const REMEMBERED_ENDS = 256;

/** The spans of channels, or of agents, by id: each lasts from one callback to another. */
export class OpenSpans<Span extends LongLivedSpan> {
  readonly #recorder: Recorder;
  readonly #open = new Map<string, Entry<Span>>();
  readonly #ended = new Recent<Span>(REMEMBERED_ENDS);
  readonly #subjects: string;
  readonly #onEnd: ((id: string) => void) | undefined;
  #uses = 0;

  /** `subjects` is what the spans stand for, for messages. */
  constructor(recorder: Recorder, subjects: string, onEnd?: (id: string) => void) {
    this.#recorder = recorder;
    this.#subjects = subjects;
    this.#onEnd = onEnd;
  }

  get(id: string): Span | undefined {
    const entry = this.#open.get(id);
    if (entry) entry.lastUse = ++this.#uses;
    return entry?.span;
  }

  /** Nothing once the id is in use again. */
  recentlyEnded(id: string): Span | undefined {
    return this.#open.has(id) ? undefined : this.#ended.get(id);
  }

  open(id: string, span: Span): Span {
    if (this.#open.size >= this.#recorder.maxOpenSpans) this.#makeRoom();
    // One place is kept for the event that says how it ended.
    const events = new EventBuffer(this.#recorder.telemetry.spanLimits.eventCountLimit - 1);
    this.#open.set(id, { span, events, lastUse: ++this.#uses });
    runAtExit(this.cutShort);
    return span;
  }

  addEvent(id: string, event: PendingEvent): void {
    const entry = this.#open.get(id);
    if (entry?.span.recording) entry.events.hold(event);
  }

  /** `conclude` runs after the held events have been added. */
  end(id: string, conclude: (span: Span) => void): void {
    const span = this.get(id);
    if (span) this.#ended.set(id, span);
    this.#finish(id, conclude);
  }

  readonly cutShort = (): void => {
    for (const id of [...this.#open.keys()]) this.end(id, markCutShort);
  };

  /** The idlest spans are not remembered as ended, so the next callback about one resumes it. */
  #makeRoom(): void {
    this.#recorder.reportTooManyOpen(this.#subjects);
    const idlestFirst = [...this.#open].sort(([, a], [, b]) => a.lastUse - b.lastUse);
    const count = Math.ceil(idlestFirst.length * SHARE_ENDED_WHEN_FULL);
    for (const [id] of idlestFirst.slice(0, count)) this.#finish(id, markCutShort);
  }

  #finish(id: string, conclude: (span: Span) => void): void {
    const entry = this.#open.get(id);
    if (!entry) return;
    const { span, events } = entry;
    this.#open.delete(id);
    this.#onEnd?.(id);
    if (this.#open.size === 0) withdrawFromExit(this.cutShort);
    events.release(span);
    if (events.dropped > 0) span.set({ spanDroppedEvents: events.dropped });
    conclude(span);
    this.#recorder.finish(span);
  }
}

function markCutShort(span: LongLivedSpan): void {
  span.set({ spanCutShort: true });
}
