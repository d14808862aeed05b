import type { SpanIndex } from "#records";
import { TraceTable } from "#traces";
import type { RuleCode } from "../catalogue/index.js";
import { causeOf, excuses, type Fault, type Tally } from "../findings.js";
import type { Report } from "../report.js";
import type { Sighting } from "../span/checker.js";
import { type ChunkFacts, profileOf } from "./facts.js";
import { checkLinks } from "./links.js";
import { checkParents, checkParentTypes, checkRoots, type OnSpanFault } from "./parents.js";
import type { Profile } from "./profile.js";
import { checkConversations, checkRepeats, checkRollups } from "./runs.js";

const DUPLICATE_ID: Fault = { code: "duplicate-id", message: "Another span in the trace has the same span id." };

/** Each involves several spans alike, so it is one cause whatever their types. */
const OF_NO_ONE_TYPE: RuleCode[] = ["duplicate-id", "parent-cycle"];

const TRACE_RULES = [checkParents, checkParentTypes, checkRollups, checkConversations, checkRepeats];

export type SpanCounts = Pick<Report, "versions" | "spanTypes" | "otherSpans">;

/** Applies the rules between spans, over all inputs together, and counts the spans on the way. */
export function checkRelations(index: SpanIndex, chunks: ChunkFacts[], tally: Tally<Sighting>): SpanCounts {
  const table = new TraceTable(
    index,
    chunks.map(({ rows }) => rows),
  );
  const report: OnSpanFault = (span, fault) => {
    const { lineage, deviations } = profileOf(span);
    const known = deviations.find((deviation) => excuses(deviation, fault));
    const cause = causeOf(fault, OF_NO_ONE_TYPE.includes(fault.code) ? undefined : lineage[0], undefined, known);
    tally.add(cause, () => ({ row: span.row, spanId: index.spanId(span.row) }));
  };
  // Every record that shares an id is reported, since any of them may be the wrong one.
  const repeats = new Set(index.repeats);
  for (const row of new Set([...repeats].flatMap((row) => [index.firstWithId(row), row])))
    report(table.at(row), DUPLICATE_ID);
  const counts = new Map<Profile, number>();
  for (const spans of table.traces()) {
    for (const span of spans) counts.set(profileOf(span), (counts.get(profileOf(span)) ?? 0) + 1);
    const roots = spans.filter(
      ({ parent, isOrphan, inCycle, row }) => !(parent || isOrphan || inCycle || repeats.has(row)),
    );
    if (roots.length > 1) checkRoots(roots, report);
    for (const check of TRACE_RULES) check(spans, report);
  }
  checkLinks(table, chunks, report);
  return summarise(counts);
}

function summarise(counts: Map<Profile, number>): SpanCounts {
  const typed = [...counts].filter(([{ lineage }]) => lineage.length > 0);
  const sumBy = (nameOf: (profile: Profile) => string | undefined) => {
    const sums = new Map<string | undefined, number>();
    for (const [profile, count] of typed) sums.set(nameOf(profile), (sums.get(nameOf(profile)) ?? 0) + count);
    return Object.fromEntries([...sums].sort());
  };
  return {
    versions: sumBy(({ version }) => version),
    spanTypes: sumBy(({ lineage }) => lineage[0]),
    otherSpans: [...counts].reduce((sum, [{ lineage }, count]) => sum + (lineage.length > 0 ? 0 : count), 0),
  };
}
