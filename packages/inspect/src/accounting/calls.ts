import { append } from "../lists.js";
import type { Step } from "../table/steps.js";
import { endOf, startOf, type Table } from "../table/table.js";
import { fingerprint, hasTokens, sameSpend, sumOf, type Tokens, tokensBeyond } from "../tokens.js";
import { Pool } from "./pool.js";

/** A call directly around others is the same call instrumented twice, or its attempts, unless the counts say otherwise. */
export function discountWrappers(calls: Step[]): void {
  const wrapped = new Map<Step, Step[]>();
  for (const call of calls) if (call.parent?.role === "model_call") append(wrapped, call.parent, call);
  // Innermost first, so that a layer without usage can stand for the one inside it.
  const stated = new Map<Step, Tokens | undefined>();
  for (const [outer, inner] of [...wrapped].reverse()) {
    const parts = inner.map((call) => call.reported ?? stated.get(call));
    const total = parts.reduce(sumOf, undefined);
    const own = outer.reported;
    if (own && parts.every((part) => part) && ![total, ...parts].some((part) => sharesCount(own, part))) continue;
    stated.set(outer, total);
    outer.doubt = undefined;
    if (own && total) outer.counted = tokensBeyond(own, total);
    for (const call of inner) {
      call.isRepeat = true;
      if (own) call.doubt = undefined;
    }
  }
}

function sharesCount(a: Tokens, b: Tokens | undefined): boolean {
  return a.input === b?.input || a.output === b?.output;
}

/** Two libraries may each record one call, neither inside the other. */
export function discountTwins(calls: Step[], table: Table): void {
  const earlier = new Pool();
  const spending = calls.filter(({ counted }) => counted && hasTokens(counted));
  for (const call of spending.sort((a, b) => startOf(table, a.row) - startOf(table, b.row))) {
    const { input, output } = call.counted as Tokens;
    const key = `${input} ${output}`;
    const twin = earlier.take(key, (other) => areTwins(other, call, table));
    if (!twin) {
      earlier.add(key, call);
      continue;
    }
    const [kept, repeat] = call.turn && !twin.turn ? [call, twin] : [twin, call];
    repeat.counted = tokensBeyond(repeat.counted as Tokens, kept.counted as Tokens);
    repeat.isRepeat = true;
  }
}

function areTwins(first: Step, second: Step, table: Table): boolean {
  const agree = (a: unknown, b: unknown) => !a || !b || a === b;
  const toolAround = ({ parent }: Step) => (parent?.role === "tool" ? parent : undefined);
  return (
    first.subject !== second.subject &&
    startOf(table, second.row) < endOf(table, first.row) &&
    agree(table.signature[first.row], table.signature[second.row]) &&
    agree(first.turn, second.turn) &&
    toolAround(first) === toolAround(second)
  );
}

/** AG2 repeats each call in a usage span. One that repeats no call stands in for a call that is missing or has no usage. */
export function discountEchoes(steps: Step[], calls: Step[]): void {
  const keyOf = ({ turn }: Step, tokens?: Tokens) => `${turn?.row} ${tokens && fingerprint(tokens)}`;
  const unechoed = new Pool();
  for (const call of calls) if (call.reported || call.doubt) unechoed.add(keyOf(call, call.reported), call);
  for (const echo of steps) {
    const { role, reported } = echo;
    if (role !== "usage_copy" || !reported) continue;
    if (unechoed.take(keyOf(echo, reported), (call) => sameSpend(call.reported as Tokens, reported))) {
      echo.counted = undefined;
      continue;
    }
    const silentCall = unechoed.take(keyOf(echo));
    if (silentCall) silentCall.doubt = undefined;
  }
}
