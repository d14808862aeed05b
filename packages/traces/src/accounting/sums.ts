import { endOf, isModelCall, isRun, type PendingSpan, type TraceSpan } from "../span.js";
import { fingerprint, fitsWithin, hasTokens, sameSpend, sumOf, type Tokens, tokensBeyond } from "../tokens.js";
import { Pool } from "./pool.js";

/** What AG2 calls an agent that was given no name. */
const UNNAMED = "unknown";
/** AG2 names the tool that runs a worker after it. */
const WORKER_TOOL = /^task_(.+)/;

const USAGE_RECORDS = ["usage", "usage_copy", "roll_up"];

/** What each turn spent, with its workers. */
type TurnTotals = Map<PendingSpan, Tokens | undefined>;

/** AG2 repeats a worker's whole spend under its caller, whether or not the worker's own turn is traced. */
export function discountRollUps(steps: PendingSpan[]): void {
  const unclaimed: TurnTotals = new Map();
  for (const { turn, counted } of steps) if (turn && counted) unclaimed.set(turn, sumOf(unclaimed.get(turn), counted));
  const turns = new Pool();
  for (const [turn, total] of unclaimed) turns.add(`${turn.subject ?? UNNAMED} ${fingerprint(total as Tokens)}`, turn);

  const claim = (rollUp: PendingSpan, name: string | undefined) => {
    const reported = rollUp.reported as Tokens;
    const fits = (turn: PendingSpan) => turn !== rollUp.turn && sameSpend(unclaimed.get(turn) as Tokens, reported);
    const worker = turns.take(`${name} ${fingerprint(reported)}`, fits);
    if (!worker) return false;
    rollUp.counted = undefined;
    return unclaimed.delete(worker);
  };
  // Named turns are claimed first, so that an unnamed one with the same counts is left for its own roll-up.
  const unmatched = steps
    .filter(({ role, reported }) => role === "roll_up" && reported)
    .reverse()
    .filter((rollUp) => !claim(rollUp, rollUp.subject))
    .filter((rollUp) => !claim(rollUp, UNNAMED));
  if (unmatched.length > 0) discountTracedParts(unmatched, unclaimed);
}

/** Part of a roll-up may be traced: a turn that lost some spans, or the traced worker of an untraced one. */
function discountTracedParts(rollUps: PendingSpan[], unclaimed: TurnTotals): void {
  const parts = new Pool();
  for (const turn of unclaimed.keys()) {
    const [, worker = turn.subject] = (turn.above?.role === "tool" && turn.above.subject?.match(WORKER_TOOL)) || [];
    parts.add(`${turn.turn?.row} ${worker}`, turn);
  }
  for (const rollUp of rollUps) {
    const key = `${rollUp.turn?.row} ${rollUp.subject}`;
    let rest = rollUp.reported as Tokens;
    const fits = (turn: PendingSpan) => fitsWithin(unclaimed.get(turn) as Tokens, rest);
    for (let turn = parts.take(key, fits); turn; turn = parts.take(key, fits)) {
      rest = tokensBeyond(rest, unclaimed.get(turn) as Tokens);
    }
    rollUp.counted = rest;
    if (hasTokens(rest)) rollUp.doubt = "unmatched-roll-up";
  }
}

/** For each roll-up of a trace, a tool that ran its worker. The roll-up lies beside that tool, not in it. */
export function findWorkerTools(spans: readonly TraceSpan[]): Map<TraceSpan, TraceSpan | undefined> {
  const rollUps = spans.filter(({ role }) => role === "roll_up");
  if (rollUps.length === 0) return new Map();
  const tools = new Map<string, TraceSpan>();
  for (const span of spans) {
    const [, worker] = (span.role === "tool" && span.subject?.match(WORKER_TOOL)) || [];
    if (worker) tools.set(`${span.turn?.row} ${worker}`, span);
  }
  return new Map(rollUps.map((rollUp) => [rollUp, tools.get(`${rollUp.turn?.row} ${rollUp.subject}`)]));
}

/** An agent span may repeat the sum of what is below it. It is credited only with what it reports beyond that. */
export function countRemainders(steps: PendingSpan[], keepsRunningTotal: (turn: PendingSpan) => boolean): void {
  // Both are by position.
  const spentBelow: (Tokens | undefined)[] = [];
  const hasWorkBelow: boolean[] = [];
  for (const step of steps.toReversed()) {
    const { role, reported, position, above, repeatOf } = step;
    const below = spentBelow[position];
    const isBeside = repeatOf !== undefined && repeatOf !== above;
    if (reported && !isModelCall(step) && !USAGE_RECORDS.includes(role)) {
      // Breakdowns that only the sum carries are kept even where the totals agree.
      step.counted = below ? tokensBeyond(reported, below) : reported;
      const isBeyond = hasTokens(step.counted);
      step.isRunningTotal = isBeyond && isRun(step) && keepsRunningTotal(step);
      if (step.isRunningTotal || isBeside) step.counted = undefined;
      step.doubt = step.counted && isBeyond ? "unmatched-roll-up" : undefined;
      // The earlier turns that would prove it are missing from a sampled or a cut file.
      if (step.doubt && below && step.mayBeRunningTotal)
        [step.counted, step.doubt] = [undefined, "likely-running-total"];
    }
    const isSilent = !reported || step.isRunningTotal;
    if (isRun(step) && isSilent && !below && !hasWorkBelow[position] && !isBeside) step.doubt = "turn-without-calls";
    if (!above) continue;
    // A sum covers its call, also where that is counted on a twin outside it.
    const spent = isBeside && isModelCall(step) && repeatOf.turn !== step.turn ? reported : step.counted;
    spentBelow[above.position] = sumOf(spentBelow[above.position], sumOf(below, spent));
    if (isModelCall(step) || isRun(step) || hasWorkBelow[position]) hasWorkBelow[above.position] = true;
  }
}

/**
 * A call strays from its turn where a span between them is lost, or a library does not hand on its context.
 * A sum that matches nothing else repeats the strays of its time, if they add up to it exactly.
 */
export function discountStrays(steps: PendingSpan[]): void {
  const isSum = ({ doubt }: PendingSpan) => doubt === "unmatched-roll-up";
  const inOrderOfEnd = steps
    .filter((step) => isSum(step) || (step.counted && !step.turn && !isRun(step)))
    .sort((a, b) => endOf(a) - endOf(b) || Number(isSum(a)) - Number(isSum(b)));
  const strays: PendingSpan[] = [];
  for (const step of inOrderOfEnd) {
    if (!isSum(step)) {
      strays.push(step);
      continue;
    }
    const since = ((step.role === "roll_up" && step.turn) || step).start;
    const sum = step.counted as Tokens;
    let found: Tokens | undefined;
    while (strays.length > 0 && (strays.at(-1) as PendingSpan).start >= since) {
      found = sumOf(found, strays.pop()?.counted);
      if (!found || !sameSpend(found, sum)) continue;
      step.counted = undefined;
      step.doubt = undefined;
      break;
    }
  }
}
