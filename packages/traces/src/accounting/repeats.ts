// Finds the second span of one call or turn, among the steps of one trace.
import { groupBy } from "#common";
import { CLOCK_GRAIN, endOf, isRun, type PendingSpan, type TraceSpan } from "../span.js";
import { hasTokens, sumOf, type Tokens, tokensBeyond } from "../tokens.js";
import { Pool } from "./pool.js";

type Pair = [first: PendingSpan, second: PendingSpan];

/** Two libraries may each record one call, neither inside the other, and without a response id to tell by. */
export function discountTwins(calls: PendingSpan[]): void {
  const spending = calls.filter(({ counted }) => counted && hasTokens(counted));
  const counts = ({ role, counted, above }: PendingSpan) =>
    `${role} ${counted?.input} ${counted?.output} ${above?.role === "tool" && above.row}`;
  const namesNoOther = (a: PendingSpan, b: PendingSpan) => !a.callId || !b.callId || a.callId === b.callId;
  const discount = ([first, second]: Pair) => {
    const [kept, repeat] = second.turn && !first.turn ? [second, first] : [first, second];
    kept.counted = sumOf(kept.counted, tokensBeyond(repeat.counted as Tokens, kept.counted as Tokens));
    [repeat.counted, repeat.doubt, repeat.repeatOf] = [undefined, undefined, kept];
    return kept;
  };
  const rest = mergeLibraries(spending, (call) => `${counts(call)} ${call.turn?.row}`, namesNoOther, discount);
  // A library that does not see the agent's context records its span outside the turn.
  mergeLibraries(rest, counts, (a, b) => namesNoOther(a, b) && !(a.turn && b.turn), discount);
}

/** A turn whose only step is a turn of the same agent, or that another library records beside it. */
export function markRepeatedTurns(steps: PendingSpan[]): void {
  const turns = steps.filter((step) => isRun(step) && step.subject !== undefined);
  if (turns.length < 2) return;
  const below = groupBy(steps, ({ above }) => above);
  for (const turn of turns) {
    const { above, role, subject } = turn;
    if (above?.role === role && above.subject === subject && below.get(above)?.length === 1) turn.repeatOf = above;
  }
  const keyOf = ({ role, subject, parent }: PendingSpan) => `${role} ${parent?.row} ${subject}`;
  const fits = (a: PendingSpan, b: PendingSpan) => !(below.has(a) && below.has(b));
  mergeLibraries(turns, keyOf, fits, ([first, second]) => {
    const [kept, repeat] =
      below.has(second) || (!below.has(first) && !first.reported) ? [second, first] : [first, second];
    repeat.repeatOf = kept;
    return kept;
  });
}

export function markRepeatedTools(tools: PendingSpan[]): void {
  const earlier = new Pool();
  for (const tool of tools.sort(byStart)) {
    const { above, callId, subject, parent, start } = tool;
    const isSame = (other: TraceSpan) => other.role === "tool" && other.callId === callId && other.subject === subject;
    // An id alone would not do: a mock server gives every call the same one.
    const isBeside = (other: PendingSpan) =>
      isSame(other) && other.parent === parent && Math.min(endOf(other), endOf(tool)) - start > CLOCK_GRAIN;
    tool.repeatOf = above && isSame(above) ? above : earlier.take(callId, isBeside);
    if (!tool.repeatOf) earlier.add(callId, tool);
  }
}

const byStart = (a: PendingSpan, b: PendingSpan) => a.start - b.start;

/**
 * Pairs each library's steps with those of the libraries before it that have the same key, overlap and fit. `merge`
 * gives the one of a pair that is kept, and the result is all that are kept.
 */
function mergeLibraries(
  steps: PendingSpan[],
  keyOf: (step: PendingSpan) => string,
  fits: (...pair: Pair) => boolean,
  merge: (pair: Pair) => PendingSpan,
): PendingSpan[] {
  if (steps.every(({ library }) => library === steps[0]?.library)) return steps;
  let known: PendingSpan[] = [];
  for (const added of groupBy(steps, ({ library }) => library).values()) {
    const kept = new Set([...known, ...added].sort(byStart));
    const isAdded = new Set(added);
    const [ofKnown, ofAdded] = [new Pool(), new Pool()];
    for (const step of kept) {
      const [own, others] = isAdded.has(step) ? [ofAdded, ofKnown] : [ofKnown, ofAdded];
      const twin = others.take(keyOf(step), (other) => step.start < endOf(other) && fits(other, step));
      if (twin) kept.delete(merge([twin, step]) === twin ? step : twin);
      else own.add(keyOf(step), step);
    }
    known = [...kept];
  }
  return known;
}
