import type { Step } from "./table/steps.js";
import { addTokens, hasTokens, noTokens, type Tokens, tokensBeyond } from "./tokens.js";

/** What AG2 calls an agent that was given no name. */
const UNNAMED = "unknown";

/**
 * Sets `counted` and `doubt` on the steps of one trace, so that each token is counted once, on the innermost span
 * that reports it. Emitters repeat usage in four ways, which are undone in turn.
 */
export function countTokens(steps: Step[]): void {
  let hasEchoes = false;
  let hasRollUps = false;
  for (const step of steps) {
    if (step.role === "call" || isUsageSpan(step)) step.counted = step.reported;
    hasEchoes ||= step.role === "echo";
    hasRollUps ||= step.role === "rollUp";
  }
  discountWrappedCalls(steps);
  if (hasEchoes) discountEchoes(steps);
  if (hasRollUps) discountRollUps(steps);
  countRemainders(steps);
}

function isUsageSpan({ role }: Step): boolean {
  return role === "spend" || role === "echo" || role === "rollUp";
}

/** A call directly inside another is the same call, instrumented twice. */
function discountWrappedCalls(steps: Step[]): void {
  for (const step of steps) if (step.role === "call" && !step.reported) step.doubt = "call-without-usage";
  for (const step of steps) {
    const { parent, reported } = step;
    if (step.role !== "call" || parent?.role !== "call") continue;
    if (reported && parent.counted) parent.counted = tokensBeyond(parent.counted, reported);
    parent.doubt = undefined;
    if (parent.reported) step.doubt = undefined;
  }
}

/** AG2 repeats each call in a usage span. One that repeats no call stands in for a call that is missing or has no usage. */
function discountEchoes(steps: Step[]): void {
  const calls = new Pool();
  for (const step of steps) {
    if (step.role === "call") calls.add(step.reported ? fingerprint(step.reported) : `in ${step.turn?.row}`, step);
  }
  for (const step of steps) {
    if (step.role !== "echo" || !step.reported) continue;
    const repeatsCall = spellings(step.reported).some((key) => calls.take(key));
    if (repeatsCall) step.counted = undefined;
    const silentCall = repeatsCall ? undefined : calls.take(`in ${step.turn?.row}`);
    if (silentCall) silentCall.doubt = undefined;
  }
}

/** AG2 repeats a worker's whole spend under its caller, whether or not the worker's own turn is traced. */
function discountRollUps(steps: Step[]): void {
  const totals = new Map<Step, Tokens>();
  for (const { turn, counted } of steps) if (turn && counted) addTo(totals, turn, counted);
  const turns = new Pool();
  for (const [turn, total] of totals) turns.add(`${turn.subject ?? UNNAMED} ${fingerprint(total, false)}`, turn);

  // Named turns are claimed first, so that an unnamed one with the same counts is left for its own roll-up.
  let unmatched = steps.filter((step) => step.role === "rollUp" && step.reported);
  for (const nameOf of [(rollUp: Step) => rollUp.subject, () => UNNAMED]) {
    unmatched = unmatched.filter((rollUp) => {
      const reported = rollUp.reported as Tokens;
      const worker = turns.take(
        `${nameOf(rollUp)} ${fingerprint(reported, false)}`,
        (turn) => turn !== rollUp.turn && sameInput(totals.get(turn) as Tokens, reported),
      );
      if (worker) rollUp.counted = undefined;
      return !worker;
    });
  }
  for (const rollUp of unmatched) rollUp.doubt = "unmatched-roll-up";
}

/** An agent span may repeat the sum of what is below it. It is credited only with what it reports beyond that. */
function countRemainders(steps: Step[]): void {
  const below = new Map<Step, Tokens>();
  const reachesCall = new Set<Step>();
  for (const step of steps.toReversed()) {
    const spent = below.get(step);
    if (step.role !== "call" && !isUsageSpan(step) && step.reported) {
      const remainder = spent ? tokensBeyond(step.reported, spent) : step.reported;
      // Breakdowns that only the sum carries are kept even where the totals agree.
      step.counted = remainder;
      if (hasTokens(remainder)) step.doubt = "unmatched-roll-up";
    } else if (step.role === "agent" && !spent && !reachesCall.has(step)) {
      step.doubt = "turn-without-calls";
    }
    if (!step.parent) continue;
    if (spent) addTo(below, step.parent, spent);
    if (step.counted) addTo(below, step.parent, step.counted);
    if (step.role === "call" || step.role === "agent" || reachesCall.has(step)) reachesCall.add(step.parent);
  }
}

function addTo(sums: Map<Step, Tokens>, step: Step, tokens: Tokens): void {
  const sum = sums.get(step) ?? noTokens();
  addTokens(sum, tokens);
  sums.set(step, sum);
}

function fingerprint({ input, output, cacheRead, cacheWrite }: Tokens, withInput = true): string {
  return `${withInput ? input : ""} ${output} ${cacheRead} ${cacheWrite}`;
}

/** A span that names no provider may have had its cache left out of its input, or a sibling that names none may. */
function spellings(tokens: Tokens): string[] {
  const cached = tokens.cacheRead + tokens.cacheWrite;
  const inputs = cached === 0 ? [tokens.input] : [tokens.input, tokens.input + cached, tokens.input - cached];
  return inputs.map((input) => fingerprint({ ...tokens, input }));
}

/** A roll-up over several providers may include any part of its cache in its input. */
function sameInput(a: Tokens, b: Tokens): boolean {
  return Math.abs(a.input - b.input) <= a.cacheRead + a.cacheWrite;
}

/** Steps by key, each of which can be taken once. */
class Pool {
  readonly #steps = new Map<string, Step[]>();

  add(key: string, step: Step): void {
    const steps = this.#steps.get(key);
    if (steps) steps.push(step);
    else this.#steps.set(key, [step]);
  }

  take(key: string, fits: (step: Step) => boolean = () => true): Step | undefined {
    const steps = this.#steps.get(key);
    const at = steps?.findLastIndex(fits) ?? -1;
    return at < 0 ? undefined : steps?.splice(at, 1)[0];
  }
}
