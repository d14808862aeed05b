import { basename } from "node:path";
import { ABSENT } from "#records";
import { countTokens } from "../accounting/count.js";
import type { Caveats } from "../caveats.js";
import { append } from "../lists.js";
import { type Step, stepsByTrace, tracesWhere } from "../table/steps.js";
import type { Table } from "../table/table.js";
import { Flag } from "../table/task.js";
import { hasTokens, sumOf, type Tokens } from "../tokens.js";
import type { RunSpan, SpanDetail, Trace } from "./types.js";

/** Arranges the spans that a table kept as trees, oldest first. */
export function buildTraces(table: Table, caveats: Caveats): Trace[] {
  const { kept, parents } = table;
  const wanted = tracesWhere(table, (row) => kept.has(row));
  const steps = new Map<number, Step>();
  for (const ofTrace of stepsByTrace(table, wanted)) {
    countTokens(ofTrace, table);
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
      spans.push(toRunSpan(table, next.row, next.depth, steps.get(next.row)));
      for (const row of children.get(next.row)?.toReversed() ?? []) pending.push({ row, depth: next.depth + 1 });
    }
    return summarise(id, spans);
  });
}

/** Longer first where two start together, since that one is likely to hold the other. */
export function byStart(a: SpanDetail, b: SpanDetail): number {
  return a.start - b.start || b.duration - a.duration || (a.spanId < b.spanId ? -1 : 1);
}

function toRunSpan(table: Table, row: number, depth: number, step: Step | undefined): RunSpan {
  const detail = table.kept.get(row) as SpanDetail;
  const counted = step?.counted && hasTokens(step.counted) ? step.counted : undefined;
  const parent = table.index.parentOf(row);
  const { file, line } = table.locate(row);
  if (depth === 0 && parent >= 0) detail.remark = "its parents form a cycle";
  // A copy stays in sight, but plays no part in a conversation.
  if ((table.flags[row] as number) & Flag.copy) {
    Object.assign(detail, { remark: "a copy of an earlier span", role: "other", envelope: undefined });
  }
  return Object.assign(detail, {
    depth,
    source: sourceName(file, line),
    orphan: parent === ABSENT || undefined,
    tokens: counted,
    repeated: counted ? undefined : step?.reported,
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
  const sums: (Tokens | undefined)[] = [];
  for (const span of spans.toReversed()) {
    span.tokens = sumOf(span.tokens, sums[span.depth + 1]);
    sums[span.depth + 1] = undefined;
    sums[span.depth] = sumOf(sums[span.depth], span.tokens);
    if (span.start < trace.start) trace.start = span.start;
    if (span.start + span.duration > end) end = span.start + span.duration;
    if (span.failure !== undefined) trace.failedSpans++;
  }
  return { ...trace, duration: end - trace.start, tokens: sums[0] };
}
