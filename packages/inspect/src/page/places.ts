import type { Channel, PageData, RunSpan, SpanPlace } from "../run/types.js";

export const run: PageData = JSON.parse(document.getElementById("run")?.textContent ?? "");

const traceNumbers = new Map(run.traces.map(({ id }, number) => [id, number]));

export function spanAt([trace, span]: SpanPlace): RunSpan {
  return run.traces[trace]?.spans[span] as RunSpan;
}

export function findSpan(traceId: string, spanId?: string): SpanPlace | undefined {
  const trace = traceNumbers.get(traceId) ?? -1;
  const span = run.traces[trace]?.spans.findIndex((candidate) => !spanId || candidate.spanId === spanId) ?? -1;
  return span < 0 ? undefined : [trace, span];
}

export function spanAddress({ traceId, spanId }: Pick<RunSpan, "traceId" | "spanId">): string {
  return `#trace/${encodeURIComponent(traceId)}/${encodeURIComponent(spanId)}`;
}

export function channelAddress({ id }: Pick<Channel, "id">): string {
  return `#channel/${encodeURIComponent(id)}`;
}

export function channelName({ id, span }: Channel): string {
  return span ? spanAt(span).name : `channel ${id.slice(0, 8)}`;
}

/** Errors and warnings, since a note needs no attention. */
export function hasFindings({ findings }: RunSpan): boolean {
  return findings?.some((number) => run.findings[number]?.level !== "note") ?? false;
}
