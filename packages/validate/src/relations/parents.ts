import { memoize } from "#common";
import { ABSENT, ROOT } from "#records";
import { either, type Fault } from "../findings.js";
import { CLOCK_GRAIN } from "../span/shape.js";
import type { Forest } from "./forest.js";
import { type Profile, ROOT_TYPE } from "./profile.js";

/** In microseconds, between two machines. */
const CLOCK_SKEW = 60_000_000;

const DUPLICATE_ID: Fault = { code: "duplicate-id", message: "Another span in the trace has the same span id." };
const MISSING_PARENT: Fault = { code: "missing-parent", message: "The span's parent is not in the input." };
const MULTIPLE_ROOTS: Fault = { code: "multiple-roots", message: "Another span in the trace also has no parent." };
const EARLY: Fault = { code: "starts-before-parent", message: "The span starts before its parent." };
const EARLY_BEYOND_SKEW: Fault = {
  code: "starts-before-parent",
  message: "The span starts before its parent in another process, by more than clock skew explains.",
};

/** Reports every record that shares an id, since any of them may be the wrong one. */
export function checkIds({ index, scratch, report }: Forest): void {
  if (index.repeats.length === 0) return;
  const reported = scratch.fill(0);
  for (const row of index.repeats) {
    const first = index.firstWithId(row);
    if (!reported[first]) report(first, DUPLICATE_ID);
    reported[first] = 1;
    report(row, DUPLICATE_ID);
  }
}

/** Runs before cycles are cut, while every `ABSENT` is a parent that really is. */
export function checkParentsExist({ table, parents, report }: Forest): void {
  for (let row = 0; row < parents.length; row++) {
    if (parents[row] !== ABSENT) continue;
    const { remoteParent, mayLackParent, damaged } = table.profileOf(row);
    if (!remoteParent && !mayLackParent && !damaged) report(row, MISSING_PARENT);
  }
}

/** Of several roots, the one that starts first is taken for the true one. */
export function checkRoots(forest: Forest): void {
  const { index, table, parents, scratch, report } = forest;
  const { laterRoots, start } = index;
  const counts = (row: number) => parents[row] === ROOT && !table.profileOf(row).damaged && !forest.isRepeat(row);
  // By the first row of each trace.
  const rootOf = scratch.fill(ABSENT);
  for (let pair = 0; pair < laterRoots.length; pair += 2) {
    const row = laterRoots[pair] as number;
    const first = laterRoots[pair + 1] as number;
    if (!counts(row)) continue;
    const other = rootOf[first] === ABSENT && counts(first) ? first : (rootOf[first] as number);
    const startsFirst = other === ABSENT || (start[row] as number) < (start[other] as number);
    rootOf[first] = startsFirst ? row : other;
    if (other !== ABSENT) report(startsFirst ? other : row, MULTIPLE_ROOTS);
  }
}

export function checkStarts(forest: Forest): void {
  const { parents, report } = forest;
  const { start } = forest.index;
  for (let row = 0; row < parents.length; row++) {
    const parent = parents[row] as number;
    // A start of zero or less has been reported as an invalid time.
    if (parent < 0 || !((start[row] as number) > 0)) continue;
    const lead = (start[parent] as number) - (start[row] as number);
    if (!(lead > CLOCK_GRAIN)) continue;
    if (forest.inOneProcess(row, parent)) report(row, EARLY);
    else if (lead > CLOCK_SKEW) report(row, EARLY_BEYOND_SKEW);
  }
}

export function checkParentTypes(forest: Forest): void {
  const { table, parents, report } = forest;
  const hasConstraint = (profile: Profile) => (profile.parents ?? profile.neverUnder) !== undefined;
  if (!table.profiles.some(hasConstraint)) return;
  const isConstrained = forest.rowsWhere(hasConstraint);
  const typedAncestorOf = forest.nearest(({ lineage }) => lineage.length > 0);
  const verdicts = memoize((child: Profile) => memoize((above: Profile | undefined) => judgeParent(child, above)));
  for (let row = 0; row < parents.length; row++) {
    if (!isConstrained(row)) continue;
    const above = typedAncestorOf(row);
    if (above === ABSENT) continue;
    const fault = verdicts(table.profileOf(row))(above === ROOT ? undefined : table.profileOf(above));
    if (fault) report(row, fault);
  }
}

function judgeParent({ parents, neverUnder }: Profile, above: Profile | undefined): Fault | null {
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
