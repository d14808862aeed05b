import type { RunSpan, SpanPlace, Trace } from "./types.js";

export function spanIn(traces: Trace[], [trace, span]: SpanPlace): RunSpan {
  return traces[trace]?.spans[span] as RunSpan;
}

/** The spans below one, depth first. */
export function spansBelow(traces: Trace[], [trace, span]: SpanPlace): RunSpan[] {
  const { spans } = traces[trace] as Trace;
  const { depth } = spans[span] as RunSpan;
  let end = span + 1;
  while (end < spans.length && (spans[end] as RunSpan).depth > depth) end++;
  return spans.slice(span + 1, end);
}
