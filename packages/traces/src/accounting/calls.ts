import { append } from "../lists.js";
import { CLOCK_GRAIN, type Draft, endOf } from "../span.js";
import { fingerprint, hasTokens, sameSpend, sumOf, type Tokens, tokensBeyond } from "../tokens.js";
import { Pool } from "./pool.js";

/** A call directly around others is the same call instrumented twice, or its attempts, unless the counts say otherwise. */
export function discountWrappers(calls: Draft[]): void {
  const wrapped = new Map<Draft, Draft[]>();
  for (const call of calls) if (call.above?.role === call.role) append(wrapped, call.above, call);
  // Innermost first, so that a layer without usage can stand for the one inside it.
  const stated = new Map<Draft, Tokens | undefined>();
  for (const [outer, inner] of [...wrapped].reverse()) {
    const parts = inner.map((call) => call.reported ?? stated.get(call));
    const total = parts.reduce(sumOf, undefined);
    const own = outer.reported;
    if (own && parts.every((part) => part) && ![total, ...parts].some((part) => sharesCount(own, part))) continue;
    stated.set(outer, total);
    outer.doubt = undefined;
    if (own && total) outer.counted = tokensBeyond(own, total);
    for (const call of inner) {
      call.repeat = "nested";
      if (own) call.doubt = undefined;
    }
  }
}

function sharesCount(a: Tokens, b: Tokens | undefined): boolean {
  return a.input === b?.input || a.output === b?.output;
}

/** One call may be recorded twice, neither span inside the other: with one response id, or by two libraries with equal counts. */
export function discountTwins(calls: Draft[]): void {
  const isSingleLibrary = calls.every(({ library }) => library === calls[0]?.library);
  const outermost = calls.filter(({ repeat, callId }) => callId && !repeat);
  const twins = findTwins(outermost, ({ callId }) => callId, areSiblingsAtOnce);
  if (!isSingleLibrary) {
    const paired = new Set(twins.flat());
    const spending = calls.filter((call) => call.counted && hasTokens(call.counted) && !paired.has(call));
    twins.push(...findTwins(spending, ({ counted }) => `${counted?.input} ${counted?.output}`, areAlike));
  }
  for (const [first, second] of twins) {
    const [kept, repeat]: [Draft, Draft] = second.turn && !first.turn ? [second, first] : [first, second];
    if (repeat.counted && kept.counted) repeat.counted = tokensBeyond(repeat.counted, kept.counted);
    repeat.repeat = "beside";
  }
}

export function markRepeatedTools(tools: Draft[]): void {
  if (tools.length < 2) return;
  for (const tool of tools) if (tool.above?.role === "tool" && isSameTool(tool.above, tool)) tool.repeat = "nested";
  const fits = (first: Draft, second: Draft) => isSameTool(first, second) && areSiblingsAtOnce(first, second);
  for (const [, second] of findTwins(tools, ({ callId }) => callId, fits)) second.repeat = "beside";
}

/** Pairs each step with one that started before it, has the same key and fits. */
function findTwins(
  steps: Draft[],
  keyOf: (step: Draft) => string | number,
  fits: (first: Draft, second: Draft) => boolean,
): [Draft, Draft][] {
  const earlier = new Pool();
  const twins: [Draft, Draft][] = [];
  for (const step of steps.sort((a, b) => a.start - b.start)) {
    const twin = earlier.take(keyOf(step), (other) => fits(other, step));
    if (twin) twins.push([twin, step]);
    else earlier.add(keyOf(step), step);
  }
  return twins;
}

const isSameTool = (a: Draft, b: Draft) => a.callId === b.callId && a.subject === b.subject;

/** An id alone would not do: a mock server gives every response the same one. */
function areSiblingsAtOnce(first: Draft, second: Draft): boolean {
  return first.parent === second.parent && Math.min(endOf(first), endOf(second)) - second.start > CLOCK_GRAIN;
}

function areAlike(first: Draft, second: Draft): boolean {
  const agree = (a: unknown, b: unknown) => !a || !b || a === b;
  const toolAround = ({ above }: Draft) => (above?.role === "tool" ? above : undefined);
  return (
    first.library !== second.library &&
    second.start < endOf(first) &&
    agree(first.callId, second.callId) &&
    agree(first.turn, second.turn) &&
    toolAround(first) === toolAround(second)
  );
}

/** AG2 repeats each call in a usage span. One that repeats no call stands in for a call that is missing or has no usage. */
export function discountEchoes(steps: Draft[], calls: Draft[]): void {
  const keyOf = ({ turn }: Draft, tokens?: Tokens) => `${turn?.row} ${tokens && fingerprint(tokens)}`;
  const unechoed = new Pool();
  for (const call of calls) if (call.reported || call.doubt) unechoed.add(keyOf(call, call.reported), call);
  for (const echo of steps) {
    const { role, reported } = echo;
    if (role !== "usage_copy" || !reported) continue;
    if (unechoed.take(keyOf(echo, reported), (call) => sameSpend(call.reported as Tokens, reported))) {
      echo.counted = undefined;
      continue;
    }
    const silentCall: Draft | undefined = unechoed.take(keyOf(echo));
    if (silentCall) silentCall.doubt = undefined;
  }
}
