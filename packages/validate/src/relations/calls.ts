import type { Fault } from "../findings.js";
import { CLOCK_GRAIN } from "../span/shape.js";
import { CALL } from "./facts.js";
import type { Forest } from "./forest.js";
import { inRoles } from "./runs.js";
import { findEntry } from "./table.js";

const NONE = -1;

const NESTED: Fault = {
  code: "double-instrumentation",
  about: "nested",
  message: "The call is instrumented twice: the span is inside another span for the same call.",
};
const SIDE_BY_SIDE: Fault = {
  code: "double-instrumentation",
  about: "siblings",
  message: "The call is instrumented twice: a sibling has the same response or call id at the same time.",
};

/** Orders two entries of the table of calls by their id. */
function compareIds(calls: Int32Array, a: number, b: number): number {
  const word = calls[a + CALL.idHigh] === calls[b + CALL.idHigh] ? CALL.idLow : CALL.idHigh;
  return (calls[a + word] as number) - (calls[b + word] as number);
}

export function checkNestedCalls(forest: Forest): void {
  const { table, parents } = forest;
  if (!table.profiles.some(inRoles("model_call", "tool"))) return;
  const isCall = forest.rowsWhere(inRoles("model_call", "tool"));
  const isModel = forest.rowsWhere(inRoles("model_call"));
  const outerOf = forest.nearest(inRoles("turn", "workflow", "model_call", "tool", "remote"));
  for (let row = 0; row < parents.length; row++) {
    if (!isCall(row)) continue;
    const outer = outerOf(row);
    if (outer < 0 || !isCall(outer) || isModel(outer) !== isModel(row)) continue;
    if (parents[row] !== outer && !forest.inOneProcess(row, outer)) continue;
    const inner = findEntry(table.calls, CALL.words, row);
    const around = findEntry(table.calls, CALL.words, outer);
    // Without ids to go by: a tool may well call a tool, but a model call makes no model call of its own.
    const same =
      inner === undefined || around === undefined
        ? isModel(row) && forest.inOneProcess(row, outer)
        : compareIds(table.calls.values, inner, around) === 0;
    if (same) forest.report(row, NESTED);
  }
}

/** Ids alone would not do: a mock server gives every response the same one. `spare` is memory to overwrite. */
export function checkSiblingCalls(forest: Forest, spare: Int32Array): void {
  const { values: calls, length } = forest.table.calls;
  if (length === 0) return;
  // Each parent's calls, as a linked list of entries.
  const lastCallOf = forest.scratch.fill(NONE);
  const previous = spare.length * CALL.words >= length ? spare : new Int32Array(length / CALL.words);
  for (let entry = 0; entry < length; entry += CALL.words) {
    const row = calls[entry] as number;
    const parent = forest.parents[row] as number;
    if (parent < 0 || forest.isRepeat(row)) continue;
    previous[entry / CALL.words] = lastCallOf[parent] as number;
    lastCallOf[parent] = entry;
  }
  for (let parent = 0; parent < lastCallOf.length; parent++) {
    const last = lastCallOf[parent] as number;
    if (last === NONE || previous[last / CALL.words] === NONE) continue;
    const siblings: number[] = [];
    for (let entry = last; entry !== NONE; entry = previous[entry / CALL.words] as number) siblings.push(entry);
    if (mayRepeatAnId(calls, siblings)) reportOverlaps(forest, siblings);
  }
}

/** Most parents have a few calls, which are quicker to compare in pairs than to sort. */
function mayRepeatAnId(calls: Int32Array, siblings: number[]): boolean {
  return siblings.length > 16 || siblings.some((a) => siblings.some((b) => a < b && compareIds(calls, a, b) === 0));
}

function reportOverlaps(forest: Forest, siblings: number[]): void {
  const calls = forest.table.calls.values;
  const startOf = (entry: number) => forest.index.start[calls[entry] as number] as number;
  siblings.sort((a, b) => compareIds(calls, a, b) || startOf(a) - startOf(b) || a - b);
  let before = NONE;
  let busyUntil = 0;
  for (const entry of siblings) {
    const start = startOf(entry);
    const end = start + (calls[entry + CALL.duration] as number);
    if (before === NONE || compareIds(calls, before, entry) !== 0) busyUntil = 0;
    if (Math.min(busyUntil, end) - start > CLOCK_GRAIN) forest.report(calls[entry] as number, SIDE_BY_SIDE);
    before = entry;
    busyUntil = Math.max(busyUntil, end);
  }
}
