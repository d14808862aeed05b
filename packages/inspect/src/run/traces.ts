import { basename } from "node:path";
import { append } from "#common";
import { hasTokens, type Pricer, type TraceSpan } from "#traces";
import type { Caveats } from "../caveats.js";
import type { Scanned } from "../table/table.js";
import { sumSpend } from "./spend.js";
import type { RunSpan, SpanDetail, SubtreeSpend, Trace } from "./types.js";

/** Arranges the spans that were kept as trees, oldest first. */
export function buildTraces(scanned: Scanned, caveats: Caveats, price: Pricer): Trace[] {
  const { table, kept } = scanned;
  const detail = ({ row }: TraceSpan) => kept.get(row) as SpanDetail;
  const all = [...table.traces((row) => kept.has(row))].flat().filter(({ row }) => kept.has(row));
  const roots = new Map<string, TraceSpan[]>();
  const children = new Map<TraceSpan, TraceSpan[]>();
  for (const span of all.sort((a, b) => byStart(detail(a), detail(b)))) {
    caveats.add(span);
    if (span.parent && kept.has(span.parent.row)) append(children, span.parent, span);
    else append(roots, detail(span).traceId, span);
  }

  return [...roots].map(([id, ownRoots]) => {
    const spans: RunSpan[] = [];
    const pending = ownRoots.map((span) => ({ span, depth: 0 })).reverse();
    for (let next = pending.pop(); next; next = pending.pop()) {
      spans.push(toRunSpan(scanned, next.span, next.depth, price));
      for (const span of children.get(next.span)?.toReversed() ?? []) pending.push({ span, depth: next.depth + 1 });
    }
    return summarise(id, spans);
  });
}

/** Longer first where two start together, since that one is likely to hold the other. */
export function byStart(a: SpanDetail, b: SpanDetail): number {
  return a.start - b.start || b.duration - a.duration || (a.spanId < b.spanId ? -1 : 1);
}

function toRunSpan({ kept, locate }: Scanned, span: TraceSpan, depth: number, price: Pricer): RunSpan {
  const detail = kept.get(span.row) as SpanDetail;
  const counted = span.counted && hasTokens(span.counted) ? span.counted : undefined;
  const cost = price(span);
  const unpriced = cost !== undefined && cost.unpriced.length > 0;
  const { file, line } = locate(span.row);
  if (depth === 0 && span.inCycle) detail.remark = "its parents form a cycle";
  // A copy stays in sight, but plays no part in a conversation.
  if (span.isCopy) {
    Object.assign(detail, { remark: "a copy of an earlier span", role: "other", envelope: undefined });
  }
  return Object.assign(detail, {
    depth,
    source: sourceName(file, line),
    orphan: span.isOrphan || undefined,
    tokens: counted,
    cost: unpriced ? undefined : cost?.usd,
    unpriced: unpriced || undefined,
    repeated: counted || span.isCopy ? undefined : span.reported,
  });
}

/** Without the folders, which a page that is passed on should not reveal. */
export function sourceName(file: string, line: number | undefined): string {
  return `${basename(file)}:${line}`;
}

function summarise(id: string, spans: RunSpan[]): Trace {
  const trace: Trace = { id, spans, start: Number.POSITIVE_INFINITY, duration: 0, failedSpans: 0 };
  let end = Number.NEGATIVE_INFINITY;
  // Backwards through a depth-first list, `sums[depth]` holds what the children of the next shallower span spent.
  const sums: (SubtreeSpend | undefined)[] = [];
  for (const span of spans.toReversed()) {
    const below = sums[span.depth + 1];
    if (below) Object.assign(span, sumSpend(span, below));
    sums[span.depth + 1] = undefined;
    sums[span.depth] = sumSpend(span, sums[span.depth]);
    if (span.start < trace.start) trace.start = span.start;
    if (span.start + span.duration > end) end = span.start + span.duration;
    if (span.failure !== undefined) trace.failedSpans++;
  }
  return { ...trace, duration: end - trace.start, ...sums[0] };
}
