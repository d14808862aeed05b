import type { Span } from "@opentelemetry/api";

/** Adds one event to its span, with the time at which it happened. */
export type AddEvent = (time: number) => void;

interface HeldEvent {
  add: AddEvent;
  time: number;
}

/**
 * Holds a long-lived span's events until it ends. At its limit the SDK drops the oldest event, however rare;
 * this drops one of the most frequent kind, and keeps that kind's first and latest.
 */
export class EventBuffer {
  dropped = 0;
  readonly #capacity: number;
  readonly #byKind = new Map<string, HeldEvent[]>();
  #size = 0;

  constructor(capacity: number) {
    this.#capacity = capacity;
  }

  hold(kind: string, add: AddEvent): void {
    const events = this.#byKind.get(kind) ?? [];
    events.push({ add, time: performance.now() });
    this.#byKind.set(kind, events);
    if (++this.#size > this.#capacity) this.#dropOne(kind, events);
  }

  /** Adds the events to their span, in the order in which they happened. */
  release(): void {
    const events = [...this.#byKind.values()].flat().sort((a, b) => a.time - b.time);
    for (const { add, time } of events) add(time);
  }

  #dropOne(newKind: string, newEvents: HeldEvent[]): void {
    let commonest = newEvents;
    for (const events of this.#byKind.values()) if (events.length > commonest.length) commonest = events;
    if (commonest.length > 1) commonest.splice(1, 1);
    else this.#byKind.delete(newKind);
    this.#size--;
    this.dropped++;
  }
}

/** The API does not say how many events a span keeps, so this asks the SDK's span, and else assumes the default. */
export function eventLimit(span: Span): number {
  return (span as { _spanLimits?: { eventCountLimit?: number } })._spanLimits?.eventCountLimit ?? 128;
}
