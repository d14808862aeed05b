import { addTo } from "#common";
import type { SpanIndex } from "#records";
import { type LogChunk, type TraceSpan, TraceTable } from "#traces";
import type { RuleCode } from "../catalogue/index.js";
import { causeOf, excuses, type Fault, type FindingGroups } from "../findings.js";
import type { Report } from "../report.js";
import type { Sighting } from "../span/checker.js";
import { type ChunkFacts, profileOf } from "./facts.js";
import { checkLinks } from "./links.js";
import { checkParents, checkParentTypes, checkRoots, type OnSpanFault } from "./parents.js";
import type { SpanTraits } from "./profile.js";
import { checkConversations, checkRepeats, checkRollups, checkUsage } from "./runs.js";

const DUPLICATE_ID: Fault = { code: "duplicate-id", message: "Another span in the trace has the same span id." };

/** Each involves several spans alike, so it is one cause whatever their types. */
const OF_NO_ONE_TYPE: RuleCode[] = ["duplicate-id", "parent-cycle"];

/** The rules that a trace of one span can break. */
const SPAN_RULES = [checkParents, checkParentTypes, checkRepeats, checkUsage];
const TRACE_RULES = [...SPAN_RULES, checkRoots, checkRollups, checkConversations];

export type SpanCounts = Pick<Report, "versions" | "spanTypes" | "otherSpans">;

/** Applies the rules between spans, over all inputs together, and counts the spans on the way. */
export function checkRelations(
  index: SpanIndex,
  chunks: (ChunkFacts & { logUsage: LogChunk })[],
  tally: FindingGroups<Sighting>,
  onTrace: (spans: readonly TraceSpan[]) => void,
): SpanCounts {
  const table = new TraceTable(
    index,
    chunks.map(({ rows }) => rows),
    chunks.map(({ logUsage }) => logUsage),
  );
  const report: OnSpanFault = (span, fault) => {
    const { lineage, deviations } = profileOf(span);
    const known = deviations.find((deviation) => excuses(deviation, fault));
    const cause = causeOf(fault, OF_NO_ONE_TYPE.includes(fault.code) ? undefined : lineage[0], undefined, known);
    tally.add(cause, () => ({ row: span.row, spanId: index.spanId(span.row) }));
  };
  // Every record that shares an id is reported, since any of them may be the wrong one.
  const sharing = new Set([...index.repeats].flatMap((row) => [index.firstWithId(row), row]));
  for (const row of sharing) report(table.at(row), DUPLICATE_ID);
  const counts = new Map<SpanTraits, number>();
  for (const spans of table.traces()) {
    for (const profile of spans.map(profileOf)) addTo(counts, profile);
    for (const check of spans.length > 1 ? TRACE_RULES : SPAN_RULES) check(spans, report);
    onTrace(spans);
  }
  checkLinks(table, chunks, report);
  return summarise(counts);
}

function summarise(counts: Map<SpanTraits, number>): SpanCounts {
  const summary: SpanCounts = { versions: {}, spanTypes: {}, otherSpans: 0 };
  for (const [{ version = "", lineage }, count] of counts) {
    const [type] = lineage;
    if (type === undefined) summary.otherSpans += count;
    else summary.spanTypes[type] = (summary.spanTypes[type] ?? 0) + count;
    if (type !== undefined) summary.versions[version] = (summary.versions[version] ?? 0) + count;
  }
  const sorted = (sums: Record<string, number>) => Object.fromEntries(Object.entries(sums).sort());
  return { ...summary, versions: sorted(summary.versions), spanTypes: sorted(summary.spanTypes) };
}
