import type { Step } from "../table/steps.js";
import { endOf, startOf, type Table } from "../table/table.js";
import { fingerprint, fitsWithin, hasTokens, sameSpend, sumOf, type Tokens, tokensBeyond } from "../tokens.js";
import { Pool } from "./pool.js";

/** What AG2 calls an agent that was given no name. */
const UNNAMED = "unknown";
/** AG2 names the tool that runs a worker after it. */
const WORKER_TOOL = /^task_(.+)/;

/** What each turn spent, with its workers. */
type TurnTotals = Map<Step, Tokens | undefined>;

/** AG2 repeats a worker's whole spend under its caller, whether or not the worker's own turn is traced. */
export function discountRollUps(steps: Step[]): void {
  const unclaimed: TurnTotals = new Map();
  for (const { turn, counted } of steps) if (turn && counted) unclaimed.set(turn, sumOf(unclaimed.get(turn), counted));
  const turns = new Pool();
  for (const [turn, total] of unclaimed) turns.add(`${turn.subject ?? UNNAMED} ${fingerprint(total as Tokens)}`, turn);

  const claim = (rollUp: Step, name: string | undefined) => {
    const reported = rollUp.reported as Tokens;
    const fits = (turn: Step) => turn !== rollUp.turn && sameSpend(unclaimed.get(turn) as Tokens, reported);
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
function discountTracedParts(rollUps: Step[], unclaimed: TurnTotals): void {
  const parts = new Pool();
  for (const turn of unclaimed.keys()) {
    const [, worker = turn.subject] = (turn.parent?.role === "tool" && turn.parent.subject?.match(WORKER_TOOL)) || [];
    parts.add(`${turn.turn?.row} ${worker}`, turn);
  }
  for (const rollUp of rollUps) {
    const key = `${rollUp.turn?.row} ${rollUp.subject}`;
    let rest = rollUp.reported as Tokens;
    const fits = (turn: Step) => fitsWithin(unclaimed.get(turn) as Tokens, rest);
    for (let turn = parts.take(key, fits); turn; turn = parts.take(key, fits)) {
      rest = tokensBeyond(rest, unclaimed.get(turn) as Tokens);
    }
    rollUp.counted = rest;
    if (hasTokens(rest)) rollUp.doubt = "unmatched-roll-up";
  }
}

/** An agent span may repeat the sum of what is below it. It is credited only with what it reports beyond that. */
export function countRemainders(steps: Step[]): void {
  for (const step of steps.toReversed()) {
    const { role, reported, spentBelow, parent } = step;
    if (reported && (role === "turn" || role === "tool" || role === "other")) {
      // Breakdowns that only the sum carries are kept even where the totals agree.
      step.counted = spentBelow ? tokensBeyond(reported, spentBelow) : reported;
      if (hasTokens(step.counted)) step.doubt = "unmatched-roll-up";
    } else if (role === "turn" && !spentBelow && !step.hasWorkBelow) {
      step.doubt = "turn-without-calls";
    }
    if (!parent) continue;
    parent.spentBelow = sumOf(parent.spentBelow, sumOf(spentBelow, step.counted));
    parent.hasWorkBelow ||= role === "model_call" || role === "turn" || step.hasWorkBelow;
  }
}

/**
 * A call strays from its turn where a span between them is lost, or a library does not hand on its context.
 * A sum that matches nothing else repeats the strays of its time, if they add up to it exactly.
 */
export function discountStrays(steps: Step[], table: Table): void {
  const isSum = ({ doubt }: Step) => doubt === "unmatched-roll-up";
  const inOrderOfEnd = steps
    .filter((step) => isSum(step) || (step.counted && !step.turn && step.role !== "turn"))
    .sort((a, b) => endOf(table, a.row) - endOf(table, b.row) || Number(isSum(a)) - Number(isSum(b)));
  const strays: Step[] = [];
  for (const step of inOrderOfEnd) {
    if (!isSum(step)) {
      strays.push(step);
      continue;
    }
    const since = startOf(table, ((step.role === "roll_up" && step.turn) || step).row);
    const sum = step.counted as Tokens;
    let found: Tokens | undefined;
    while (strays.length > 0 && startOf(table, (strays.at(-1) as Step).row) >= since) {
      found = sumOf(found, strays.pop()?.counted);
      if (!found || !sameSpend(found, sum)) continue;
      step.counted = undefined;
      step.doubt = undefined;
      break;
    }
  }
}
