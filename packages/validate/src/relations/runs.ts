import {
  ATTR_GEN_AI_CONVERSATION_ID,
  ATTR_GEN_AI_USAGE_INPUT_TOKENS,
  ATTR_GEN_AI_USAGE_OUTPUT_TOKENS,
} from "#conventions/constants";
import { isRun, nearestAbove, sumOf, type Tokens, type TraceSpan } from "#traces";
import { type Fault, quote } from "../findings.js";
import { conversationOf, inOneProcess, profileOf } from "./facts.js";
import type { OnSpanFault } from "./parents.js";

const CONVERSATION_CHANGED: Fault = {
  code: "conversation-changed",
  attribute: ATTR_GEN_AI_CONVERSATION_ID,
  message: `${quote(ATTR_GEN_AI_CONVERSATION_ID)} differs from the rest of the agent's run.`,
};
const NESTED: Fault = {
  code: "double-instrumentation",
  about: "nested",
  message: "It is instrumented twice: the span is inside another span for the same call or turn.",
};
const SIDE_BY_SIDE: Fault = {
  code: "double-instrumentation",
  about: "siblings",
  message: "It is instrumented twice: another span records the same call or turn at the same time.",
};

const CUMULATIVE: Fault = {
  code: "cumulative-usage",
  message: "The turn's usage includes that of its agent's earlier turns.",
};
const TOTAL_DISAGREES: Fault = {
  code: "total-disagrees",
  message: "The span's input and output tokens do not add up to its own total.",
};

function belowSum(attribute: string): Fault {
  const message = `${quote(attribute)} is below the sum over the spans that it rolls up.`;
  return { code: "rollup-below-children", attribute, message };
}

/**
 * An agent's usage covers its own model calls, and a workflow's its agents' too. Emitters differ on whether it covers
 * what tools and sub-agents spend, so that is left out.
 */
export function checkRollups(spans: readonly TraceSpan[], report: OnSpanFault): void {
  if (!spans.some((span) => span.reported && isRun(span))) return;
  const owners = nearestAbove(spans, ({ isStep, role }) => isStep && role !== "other");
  const sums = new Map<TraceSpan, Tokens | undefined>();
  for (const span of spans.toReversed()) {
    const { role, reported, counted } = span;
    const owner = owners[span.position];
    const sum = sums.get(span);
    if (reported && sum && isRun(span)) {
      if (reported.input < sum.input) report(span, belowSum(ATTR_GEN_AI_USAGE_INPUT_TOKENS));
      if (reported.output < sum.output) report(span, belowSum(ATTR_GEN_AI_USAGE_OUTPUT_TOKENS));
    }
    if (!owner || !span.isStep) continue;
    if (role === "model_call") sums.set(owner, sumOf(sums.get(owner), sumOf(sum, counted)));
    // An agent that states no usage leaves its calls to the workflow.
    if (role === "turn" && owner.role === "workflow") sums.set(owner, sumOf(sums.get(owner), reported ?? sum));
  }
}

export function checkConversations(spans: readonly TraceSpan[], report: OnSpanFault): void {
  const isBoundary = (span: TraceSpan) => isRun(span) || profileOf(span).isRemoteCall;
  const stating = spans.filter((span) => conversationOf(span) !== 0);
  if (stating.every((span) => conversationOf(span) === conversationOf(stating[0] as TraceSpan))) return;
  const runs = nearestAbove(spans, isBoundary);
  // An agent that states no conversation takes that of the span that starts first.
  const taken = new Map<TraceSpan, number>();
  for (const span of stating.sort((a, b) => a.start - b.start)) {
    const run = runs[span.position];
    if (run?.role !== "turn" || isBoundary(span)) continue;
    if (!taken.has(run)) taken.set(run, conversationOf(run) || conversationOf(span));
    if (conversationOf(span) !== taken.get(run)) report(span, CONVERSATION_CHANGED);
  }
}

/** A gateway's span for the call that it passes on, and a call's attempts, count once but are no fault. */
export function checkRepeats(spans: readonly TraceSpan[], report: OnSpanFault): void {
  for (const span of spans) {
    const { repeatOf: other, callId } = span;
    if (!other || profileOf(span).isRemoteCall) continue;
    if (conversationOf(span) && conversationOf(other) && conversationOf(span) !== conversationOf(other)) continue;
    const haveIds = callId !== 0 && other.callId !== 0;
    if (other !== span.above) {
      if (inOneProcess(span, other)) report(span, SIDE_BY_SIDE);
    } else if (!haveIds || callId === other.callId) {
      if (inOneProcess(span, other) || (haveIds && span.parent === other)) report(span, NESTED);
    }
  }
}

export function checkUsage(spans: readonly TraceSpan[], report: OnSpanFault): void {
  for (const span of spans) {
    if (span.isRunningTotal) report(span, CUMULATIVE);
    if (span.doubt === "total-disagrees") report(span, TOTAL_DISAGREES);
  }
}
