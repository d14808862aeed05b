import { isModelCall } from "#traces/span";
import type { Grouping, PageFinding, RunSpan } from "../run/types.js";
import { allSpans, hasCost, hasFailure, run, type SortKey, sortedBy } from "./data.js";

/** Spans from across the run that answer one question. */
export interface Selection {
  title: string;
  spans: RunSpan[];
  order: SortKey;
  finding?: PageFinding;
}

/** Some spend is known only from a span that stands for an untraced call. */
function spendsItself(span: RunSpan, at: number): boolean {
  return span.tokens !== undefined && (isModelCall(span) || (allSpans[at + 1]?.depth ?? 0) <= span.depth);
}

function select(title: string, order: SortKey, test: (span: RunSpan, at: number) => boolean): Selection {
  return { title, order, spans: sortedBy(order, allSpans.filter(test)) };
}

export const RANKINGS = {
  failures: () => select("Failures", "time", hasFailure),
  costliest: () =>
    select(hasCost ? "Costliest calls" : "Costliest calls, by tokens", hasCost ? "cost" : "tokens", spendsItself),
  "slowest-calls": () => select("Slowest model calls", "duration", isModelCall),
  "slowest-tools": () => select("Slowest tool calls", "duration", ({ role }) => role === "tool"),
};

/** By the parts of its address: a ranking, `finding/NUMBER`, or a group such as `agent/bob`. */
export function findSelection([kind = "", value]: string[]): Selection | undefined {
  if (Object.hasOwn(RANKINGS, kind)) return RANKINGS[kind as keyof typeof RANKINGS]();
  const finding = kind === "finding" && run.findings[Number(value) - 1];
  if (finding) {
    const hasIt = ({ findings }: RunSpan) => findings?.includes(Number(value) - 1) ?? false;
    return { ...select(`Spans with ${finding.code}`, "time", hasIt), finding };
  }
  if (!Object.hasOwn(run.groups, kind)) return undefined;
  const title = value === undefined ? `Spans of no ${kind}` : `Spans of the ${kind} ${value}`;
  const selection = select(title, "time", ({ groups }) => groups?.[kind as Grouping] === value);
  return selection.spans.length > 0 ? selection : undefined;
}
