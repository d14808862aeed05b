import type { Step } from "../table/steps.js";
import type { Table } from "../table/table.js";
import { Flag } from "../table/task.js";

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

/** Each turn's strongest sign of a loop, among the steps of one trace. */
export function findLoops(steps: Step[], table: Table): [turn: Step, sign: Sign][] {
  if (steps.length <= SAME_CALL_LIMIT) return [];
  const work = new Map<Step, Step[]>();
  for (const step of steps) {
    const { turn, role, parent } = step;
    // A call directly inside its like is the same one, instrumented twice.
    if (!turn || (role !== "call" && role !== "tool") || parent?.role === role) continue;
    if (!work.get(turn)?.push(step)) work.set(turn, [step]);
  }
  const loops: [Step, Sign][] = [];
  for (const [turn, own] of work) {
    const sign = own.length >= SAME_CALL_LIMIT ? (repeatedTool(own, table) ?? manyCalls(own)) : undefined;
    if (sign) loops.push([turn, sign]);
  }
  return loops;
}

function repeatedTool(work: Step[], { toolArguments, flags }: Table): Sign | undefined {
  const counts = new Map<string, { count: number; tool: string | undefined; how: string }>();
  for (const { role, row, subject: tool } of work) {
    const failed = (flags[row] as number) & Flag.failed;
    if (role !== "tool" || (!failed && toolArguments[row] === 0)) continue;
    const key = `${failed ? "failed" : toolArguments[row]} ${tool}`;
    const tally = counts.get(key) ?? {
      count: 0,
      tool,
      how: failed ? ", failing each time" : " with the same arguments",
    };
    tally.count++;
    counts.set(key, tally);
  }
  const [most] = [...counts.values()].sort((a, b) => b.count - a.count);
  if (!most || most.count < SAME_CALL_LIMIT) return undefined;
  return { count: most.count, reason: `called ${most.tool} ${most.count} times${most.how}` };
}

function manyCalls(work: Step[]): Sign | undefined {
  const count = work.filter(({ role }) => role === "call").length;
  return count < CALL_LIMIT ? undefined : { count, reason: `made ${count} model calls` };
}
