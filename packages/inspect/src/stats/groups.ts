import { sumOf, type Tokens, type TraceSpan } from "#traces";

export interface Percentiles {
  p50: number;
  p95: number;
  p99: number;
}

export interface Group {
  /** Its value for each dimension; `null` for spans that have none. */
  key: Record<string, string | null>;
  spans: number;
  failedSpans: number;
  errorRate: number;
  /** Nearest-rank percentiles, or `null` where it has no span to take them from. */
  durationMs: Percentiles | null;
  /** `null` where none of its spans is credited with any. */
  tokens: Tokens | null;
  /** Its spans that may have spent more than they show. */
  spansWithoutUsage: number;
}

/** Sums spans by their values for some dimensions. */
export class Groups {
  readonly #by: string[];
  readonly #isTimed: (span: TraceSpan) => boolean;
  readonly #groups = new Map<string | undefined, { group: Group; durations: number[] }>();
  /** Until there is such a span, as in a hub's mirror, every span is timed. */
  #sawTimed = false;

  constructor(by: string[], isTimed: (span: TraceSpan) => boolean = () => true) {
    this.#by = by;
    this.#isTimed = isTimed;
  }

  add(span: TraceSpan, values: TraceSpan["labels"]): void {
    const isTimed = this.#isTimed(span);
    if (isTimed && !this.#sawTimed) for (const { durations } of this.#groups.values()) durations.length = 0;
    this.#sawTimed ||= isTimed;
    const { group, durations } = this.#entryOf(values);
    group.spans++;
    if (span.failed) group.failedSpans++;
    group.errorRate = group.failedSpans / group.spans;
    if ((isTimed || !this.#sawTimed) && span.duration >= 0) durations.push(span.duration);
    if (span.counted) group.tokens = sumOf(group.tokens ?? undefined, span.counted) as Tokens;
    else if (span.doubt) group.spansWithoutUsage++;
  }

  /** The largest first. */
  list(): Group[] {
    const named = Array.from(this.#groups.values(), ({ group, durations }) => {
      group.durationMs = percentilesInMs(durations);
      return { group, name: Object.values(group.key).join() };
    });
    return named.sort((a, b) => b.group.spans - a.group.spans || (a.name < b.name ? -1 : 1)).map(({ group }) => group);
  }

  #entryOf(values: TraceSpan["labels"]) {
    const id = values.length === 1 ? values[0] : JSON.stringify(values);
    let entry = this.#groups.get(id);
    if (!entry) {
      const key = Object.fromEntries(this.#by.map((name, at) => [name, values[at] ?? null]));
      const group = {
        key,
        spans: 0,
        failedSpans: 0,
        errorRate: 0,
        durationMs: null,
        tokens: null,
        spansWithoutUsage: 0,
      };
      entry = { group, durations: [] };
      this.#groups.set(id, entry);
    }
    return entry;
  }
}

function percentilesInMs(microseconds: number[]): Percentiles | null {
  if (microseconds.length === 0) return null;
  const sorted = new Float64Array(microseconds).sort();
  const at = (percent: number) => (sorted[Math.ceil((percent * sorted.length) / 100) - 1] as number) / 1000;
  return { p50: at(50), p95: at(95), p99: at(99) };
}
