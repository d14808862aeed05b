// The run that the page holds, and what several views ask of it.
import { spanIn } from "../run/places.js";
import type { Channel, PageData, RunSpan, SpanEvent, SpanPlace, SubtreeSpend, Trace } from "../run/types.js";
import { formatCost, formatTokens } from "./figures.js";

export const run: PageData = JSON.parse(document.getElementById("run")?.textContent ?? "");
export const allSpans = run.traces.flatMap(({ spans }) => spans);
export const hasCost = run.traces.some(({ cost }) => cost !== undefined);

const places = new Map(
  run.traces.flatMap(({ spans }, trace) => spans.map((span, at): [RunSpan, SpanPlace] => [span, [trace, at]])),
);

export const placeOf = (span: RunSpan) => places.get(span) as SpanPlace;
export const spanAt = (place: SpanPlace) => spanIn(run.traces, place);
export const traceOf = (span: RunSpan) => run.traces[placeOf(span)[0]] as Trace;

export function channelName({ id, span }: Channel): string {
  return span ? spanAt(span).name : `channel ${shortId(id)}`;
}

/** A hub's ids begin with the time, so their ends tell them apart. A name is left as it is. */
export function shortId(id: string): string {
  return /^[\da-f-]{24,}$/.test(id) ? `…${id.slice(-8)}` : id;
}

/** Errors and warnings, since a note needs no attention. */
export function hasFindings({ findings }: RunSpan): boolean {
  return findings?.some((number) => run.findings[number]?.level !== "note") ?? false;
}

/** A failed span's exceptions only repeat its failure. */
export function failureEvents({ events, failure }: RunSpan): SpanEvent[] {
  return events.filter(
    (event) => event.failure !== undefined && !(failure !== undefined && event.name === "exception"),
  );
}

export function hasFailure(span: RunSpan): boolean {
  return span.failure !== undefined || failureEvents(span).length > 0;
}

export function eventText({ name, agents, failure }: SpanEvent): string {
  return joinFacts(name, agents?.map(shortId).join(", "), failure);
}

/** The span where a trace's first failure began, since a failure is passed up through the spans above it. */
export function failureOrigin({ spans }: Trace): RunSpan | undefined {
  let origin: RunSpan | undefined;
  for (const span of spans) {
    if (origin && span.depth <= origin.depth) break;
    if (span.failure !== undefined) origin = span;
  }
  return origin ?? spans.find(hasFailure);
}

export const SORT_KEYS = ["time", "duration", "tokens", "cost"] as const;
export type SortKey = (typeof SORT_KEYS)[number];
type Sortable = SubtreeSpend & { start: number; duration: number };

const SIZES: Record<SortKey, (item: Sortable) => number | undefined> = {
  time: ({ start }) => -start,
  duration: ({ duration }) => duration,
  tokens: ({ tokens }) => tokens && tokens.input + tokens.output,
  cost: ({ cost }) => cost,
};

/** The oldest or the largest first, and the unknown last. */
export function sortedBy<Item extends Sortable>(key: SortKey, items: Item[]): Item[] {
  const size = (item: Item) => SIZES[key](item) ?? -Number.MAX_VALUE;
  return items.toSorted((a, b) => size(b) - size(a));
}

export function spendFacts({ tokens, cost, unpriced }: SubtreeSpend): string[] {
  // A number stays on the line of its word.
  const tokenText = tokens && formatTokens(tokens).replace(/(?<=\d) /g, "\u00a0");
  return [tokenText ?? [], cost === undefined ? [] : formatCost(cost, unpriced)].flat();
}

export function joinFacts(...facts: (string | false | undefined)[]): string {
  return facts.filter(Boolean).join(" · ");
}
