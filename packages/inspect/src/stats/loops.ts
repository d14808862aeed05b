import { addTo, append, groupBy } from "#common";
import { type TraceSpan, toolAround } from "#traces";

const SAME_CALL_LIMIT = 3;
const CALL_LIMIT = 10;

/** An agent's turn that looks stuck. */
export interface Loop {
  agent: string | undefined;
  spanId: string;
  file: string;
  line: number;
  count: number;
  reason: string;
}

type Sign = Pick<Loop, "count" | "reason">;

/** Each turn's strongest sign of a loop, among the spans of one trace. */
export function findLoops(spans: readonly TraceSpan[]): [turn: TraceSpan, sign: Sign][] {
  if (spans.length <= SAME_CALL_LIMIT) return [];
  const calls = new Map<TraceSpan, number>();
  const suspectTools = new Map<TraceSpan, TraceSpan[]>();
  for (const span of spans) {
    const { turn, role, hashes, failed } = span;
    if (!turn || !span.isStep || span.repeatOf) continue;
    if (role === "model_call") addTo(calls, turn);
    // A tool's one hash is of its arguments.
    if (role === "tool" && !toolAround(span) && (hashes[0] || failed)) append(suspectTools, turn, span);
  }
  const loops = new Map<TraceSpan, Sign>();
  for (const [turn, count] of calls) {
    if (count >= CALL_LIMIT) loops.set(turn, { count, reason: `made ${count} model calls` });
  }
  for (const [turn, tools] of suspectTools) {
    const sign = tools.length >= SAME_CALL_LIMIT && repeatedTool(tools);
    if (sign) loops.set(turn, sign);
  }
  return [...loops];
}

function repeatedTool(tools: TraceSpan[]): Sign | undefined {
  const alike = groupBy(tools, ({ failed, hashes, subject }) => `${failed ? "failed" : hashes[0]} ${subject}`);
  const most = [...alike.values()].reduce((a, b) => (b.length > a.length ? b : a));
  if (most.length < SAME_CALL_LIMIT) return undefined;
  const { failed, subject = "a tool" } = most[0] as TraceSpan;
  const how = failed ? ", failing each time" : " with the same arguments";
  return { count: most.length, reason: `called ${subject} ${most.length} times${how}` };
}
