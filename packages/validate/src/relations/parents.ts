import { CLOCK_GRAIN, nearestAbove, type TraceSpan } from "#traces";
import { either, type Fault } from "../findings.js";
import { inOneProcess, profileOf } from "./facts.js";
import { ROOT_TYPE, type SpanTraits } from "./profile.js";

export type OnSpanFault = (span: TraceSpan, fault: Fault) => void;

/** In microseconds, between two machines. */
const CLOCK_SKEW = 60_000_000;

const OWN_ANCESTOR: Fault = { code: "parent-cycle", message: "The span is its own parent or ancestor." };
const MISSING_PARENT: Fault = { code: "missing-parent", message: "The span's parent is not in the input." };
const MULTIPLE_ROOTS: Fault = { code: "multiple-roots", message: "Another span in the trace also has no parent." };
const EARLY: Fault = { code: "starts-before-parent", message: "The span starts before its parent." };
const EARLY_BEYOND_SKEW: Fault = {
  code: "starts-before-parent",
  message: "The span starts before its parent in another process, by more than clock skew explains.",
};

export function checkParents(spans: readonly TraceSpan[], report: OnSpanFault): void {
  for (const span of spans) {
    const { parent, start } = span;
    if (span.inCycle) report(span, OWN_ANCESTOR);
    if (span.isOrphan) {
      const { remoteParent, mayLackParent, damaged } = profileOf(span);
      if (!remoteParent && !mayLackParent && !damaged) report(span, MISSING_PARENT);
    }
    // A start of zero or less has been reported as an invalid time.
    const lead = parent && start > 0 && !span.inCycle ? parent.start - start : 0;
    if (!parent || !(lead > CLOCK_GRAIN)) continue;
    if (inOneProcess(span, parent)) report(span, EARLY);
    else if (lead > CLOCK_SKEW) report(span, EARLY_BEYOND_SKEW);
  }
}

/** Of several roots, the one that starts first is taken for the true one. A repeated id has been reported as that. */
export function checkRoots(spans: readonly TraceSpan[], report: OnSpanFault): void {
  const roots = spans.filter(({ parent, isOrphan, inCycle }) => !parent && !isOrphan && !inCycle);
  if (roots.length < 2) return;
  const sound = roots.filter((root) => !profileOf(root).damaged && !root.repeatsId);
  for (const root of sound.sort((a, b) => a.start - b.start).slice(1)) report(root, MULTIPLE_ROOTS);
}

export function checkParentTypes(spans: readonly TraceSpan[], report: OnSpanFault): void {
  if (!spans.some((span) => profileOf(span).parents ?? (span.parent && profileOf(span).neverUnder))) return;
  // The search also ends where the chain of parents breaks, since anything may be above that.
  const breaks = (span: TraceSpan) => span.isOrphan || span.inCycle;
  const isTyped = (span: TraceSpan) => profileOf(span).lineage.length > 0;
  const nearest = nearestAbove(spans, (span) => isTyped(span) || breaks(span));
  for (const span of spans) {
    const profile = profileOf(span);
    const above = nearest[span.position];
    if (!(profile.parents ?? profile.neverUnder) || breaks(span) || (above && !isTyped(above))) continue;
    const fault = judgeParent(profile, above && profileOf(above));
    if (fault) report(span, fault);
  }
}

function judgeParent({ parents, neverUnder }: SpanTraits, above: SpanTraits | undefined): Fault | null {
  const lineage = above?.lineage ?? [ROOT_TYPE];
  const about = lineage[0];
  if (!parents) {
    const isImpossible = lineage.some((id) => neverUnder?.includes(id));
    return isImpossible
      ? { code: "wrong-parent", about, message: `The span is under ${about}, where its library never puts it.` }
      : null;
  }
  if (lineage.some((id) => parents.includes(id))) return null;
  const wanted = either(parents.map((id) => (id === ROOT_TYPE ? "a root" : `under ${id}`)));
  const found = above ? `is under ${about}` : "has no span of a known type above it";
  return { code: "wrong-parent", about, message: `The span should be ${wanted}, but ${found}.` };
}
