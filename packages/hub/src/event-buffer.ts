import type { SpanShape, TypedSpan } from "#runtime";

export interface PendingEvent {
  name: string;
  fields: object;
  /** What tells apart events of one name, such as their error types. */
  variant?: string;
}

export function addPending(span: TypedSpan, { name, fields }: PendingEvent, time?: number): void {
  (span as TypedSpan<SpanShape & { events: Record<string, object> }>).addEvent(name, fields, time);
}

/** The held events of one name. */
interface Group {
  size: number;
  byVariant: Map<string | undefined, { event: PendingEvent; time: number }[]>;
}

/**
 * Holds a long-lived span's events until it ends. At its limit the SDK drops the oldest event, however rare;
 * this drops one of the most frequent name and variant, and keeps that variant's first and latest.
 */
export class EventBuffer {
  dropped = 0;
  readonly #capacity: number;
  readonly #byName = new Map<string, Group>();
  #size = 0;

  constructor(capacity: number) {
    this.#capacity = capacity;
  }

  hold(event: PendingEvent): void {
    const group: Group = this.#byName.get(event.name) ?? { size: 0, byVariant: new Map() };
    const repeats = group.byVariant.get(event.variant) ?? [];
    repeats.push({ event, time: performance.now() });
    group.byVariant.set(event.variant, repeats);
    group.size++;
    this.#byName.set(event.name, group);
    if (++this.#size > this.#capacity) this.#dropOne();
  }

  /** Adds the events to their span, in the order in which they happened. */
  release(span: TypedSpan): void {
    const held = [...this.#byName.values()].flatMap(({ byVariant }) => [...byVariant.values()].flat());
    for (const { event, time } of held.sort((a, b) => a.time - b.time)) addPending(span, event, time);
  }

  #dropOne(): void {
    const [, group] = largest(this.#byName, ({ size }) => size);
    const [variant, repeats] = largest(group.byVariant, ({ length }) => length);
    if (repeats.length > 1) repeats.splice(1, 1);
    else group.byVariant.delete(variant);
    group.size--;
    this.#size--;
    this.dropped++;
  }
}

/** Of equals, the last. */
function largest<Key, Value>(entries: Map<Key, Value>, sizeOf: (value: Value) => number): [Key, Value] {
  return [...entries].reduce((best, entry) => (sizeOf(entry[1]) >= sizeOf(best[1]) ? entry : best));
}
