import { append } from "#common";
import type { PendingSpan } from "../span.js";
import { fingerprint, sameSpend, sumOf, type Tokens, tokensBeyond } from "../tokens.js";
import { Pool } from "./pool.js";

/** A call directly around others is the same call instrumented twice, or its attempts, unless the counts say otherwise. */
export function discountWrappers(calls: PendingSpan[]): void {
  const wrapped = new Map<PendingSpan, PendingSpan[]>();
  for (const call of calls) if (call.above?.role === call.role) append(wrapped, call.above, call);
  // Innermost first, so that a layer without usage can stand for the one inside it.
  const stated = new Map<PendingSpan, Tokens | undefined>();
  for (const [outer, inner] of [...wrapped].reverse()) {
    const parts = inner.map((call) => call.reported ?? stated.get(call));
    const total = parts.reduce(sumOf, undefined);
    const own = outer.reported;
    const isSameResponse = outer.callId !== 0 && inner.every(({ callId }) => callId === outer.callId);
    if (
      !isSameResponse &&
      own &&
      parts.every((part) => part) &&
      ![total, ...parts].some((part) => sharesCount(own, part))
    )
      continue;
    stated.set(outer, total);
    const outerDoubt = outer.doubt;
    if (total || !own) outer.doubt = undefined;
    if (own && total) outer.counted = tokensBeyond(own, total);
    for (const call of inner) {
      call.repeatOf = outer;
      if (own && !outerDoubt) call.doubt = undefined;
    }
    // What only the outer span reports, such as cache counts, joins the rest, since a call is priced as a whole.
    const [only] = inner;
    if (!only?.counted || inner.length > 1) continue;
    only.counted = sumOf(only.counted, outer.counted);
    outer.counted = undefined;
  }
}

function sharesCount(a: Tokens, b: Tokens | undefined): boolean {
  return a.input === b?.input || a.output === b?.output;
}

/** AG2 repeats each call in a usage span. One that repeats no call stands in for a call that is missing or has no usage. */
export function discountEchoes(steps: PendingSpan[], calls: PendingSpan[]): void {
  const keyOf = ({ turn }: PendingSpan, tokens?: Tokens) => `${turn?.row} ${tokens && fingerprint(tokens)}`;
  const unechoed = new Pool();
  for (const call of calls) if (call.reported || call.doubt) unechoed.add(keyOf(call, call.reported), call);
  for (const echo of steps) {
    const { role, reported } = echo;
    if (role !== "usage_copy" || !reported) continue;
    if (unechoed.take(keyOf(echo, reported), (call) => sameSpend(call.reported as Tokens, reported))) {
      echo.counted = undefined;
      continue;
    }
    const above: PendingSpan | undefined = echo.above;
    // An answer that comes after its call was given up is recorded below that call.
    if (above?.doubt === "call-without-usage") [above.counted, echo.counted] = [reported, undefined];
    const silentCall = above && !echo.counted ? above : unechoed.take(keyOf(echo), ({ doubt }) => doubt !== undefined);
    if (silentCall) silentCall.doubt = undefined;
  }
}
