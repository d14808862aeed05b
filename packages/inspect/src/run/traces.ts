import { countTokens } from "../accounting.js";
import type { Caveats } from "../caveats.js";
import { type Step, stepsByTrace, tracesWhere } from "../table/steps.js";
import type { Table } from "../table/table.js";
import { addTokens, hasTokens, noTokens, type Tokens } from "../tokens.js";
import type { RunSpan, SpanDetail, Trace } from "./types.js";

/** Arranges the spans that a table kept as trees, oldest first. */
export function buildTraces(table: Table, caveats: Caveats): Trace[] {
  const { kept, parents } = table;
  const steps = new Map<number, Step>();
  for (const ofTrace of stepsByTrace(
    table,
    tracesWhere(table, (row) => kept.has(row)),
  )) {
    countTokens(ofTrace);
    for (const step of ofTrace) {
      steps.set(step.row, step);
      caveats.add(step);
    }
  }

  const detail = (row: number) => kept.get(row) as SpanDetail;
  const rows = [...kept.keys()].sort((a, b) => byStart(detail(a), detail(b)));
  const roots = new Map<string, number[]>();
  const children = new Map<number, number[]>();
  for (const row of rows) {
    const parent = parents[row] as number;
    if (kept.has(parent)) append(children, parent, row);
    else append(roots, detail(row).traceId, row);
  }

  return [...roots].map(([id, ownRoots]) => {
    const spans: RunSpan[] = [];
    const pending = ownRoots.map((row) => ({ row, depth: 0 })).reverse();
    for (let next = pending.pop(); next; next = pending.pop()) {
      spans.push(toRunSpan(detail(next.row), next.depth, steps.get(next.row)));
      for (const row of children.get(next.row)?.toReversed() ?? []) pending.push({ row, depth: next.depth + 1 });
    }
    return summarise(id, spans);
  });
}

/** Longer first where two start together, since that one is likely to hold the other. */
export function byStart(a: SpanDetail, b: SpanDetail): number {
  return a.start - b.start || b.duration - a.duration || (a.spanId < b.spanId ? -1 : 1);
}

function append<Key>(lists: Map<Key, number[]>, key: Key, row: number): void {
  if (!lists.get(key)?.push(row)) lists.set(key, [row]);
}

function toRunSpan(detail: SpanDetail, depth: number, step: Step | undefined): RunSpan {
  const counted = step?.counted && hasTokens(step.counted) ? step.counted : undefined;
  return Object.assign(detail, {
    depth,
    orphan: (depth === 0 && detail.parentId !== undefined) || undefined,
    tokens: counted,
    repeated: counted ? undefined : step?.reported,
  });
}

function summarise(id: string, spans: RunSpan[]): Trace {
  const trace: Trace = { id, spans, start: Number.POSITIVE_INFINITY, duration: 0, failedSpans: 0 };
  let end = Number.NEGATIVE_INFINITY;
  // Backwards through a depth-first list, `sums[depth]` holds what the children of the next shallower span spent.
  const sums: (Tokens | undefined)[] = [];
  for (const span of spans.toReversed()) {
    span.tokens = sum(span.tokens, sums[span.depth + 1]);
    sums[span.depth + 1] = undefined;
    sums[span.depth] = sum(sums[span.depth], span.tokens);
    if (span.start < trace.start) trace.start = span.start;
    if (span.start + span.duration > end) end = span.start + span.duration;
    if (span.failure !== undefined) trace.failedSpans++;
  }
  return { ...trace, duration: end - trace.start, tokens: sums[0] };
}

function sum(a: Tokens | undefined, b: Tokens | undefined): Tokens | undefined {
  if (!a || !b) return a ?? b;
  const total = noTokens();
  addTokens(total, a);
  addTokens(total, b);
  return total;
}
