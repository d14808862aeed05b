import { append } from "../lists.js";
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
  const calls = new Map<Step, number>();
  const suspectTools = new Map<Step, Step[]>();
  for (const step of steps) {
    const { turn, role, parent, row } = step;
    if (!turn) continue;
    if (role === "model_call" && !step.isRepeat) calls.set(turn, (calls.get(turn) ?? 0) + 1);
    // A tool directly inside another is the same one, instrumented twice.
    if (role === "tool" && parent?.role !== "tool" && (table.signature[row] || hasFailed(table, row))) {
      append(suspectTools, turn, step);
    }
  }
  const loops = new Map<Step, Sign>();
  for (const [turn, count] of calls) {
    if (count >= CALL_LIMIT) loops.set(turn, { count, reason: `made ${count} model calls` });
  }
  for (const [turn, tools] of suspectTools) {
    const sign = tools.length >= SAME_CALL_LIMIT && repeatedTool(tools, table);
    if (sign) loops.set(turn, sign);
  }
  return [...loops];
}

function hasFailed({ flags }: Table, row: number): boolean {
  return ((flags[row] as number) & Flag.failed) !== 0;
}

function repeatedTool(tools: Step[], table: Table): Sign | undefined {
  const alike = new Map<string, Step[]>();
  for (const tool of tools) {
    append(alike, `${hasFailed(table, tool.row) ? "failed" : table.signature[tool.row]} ${tool.subject}`, tool);
  }
  const most = [...alike.values()].reduce((a, b) => (b.length > a.length ? b : a));
  if (most.length < SAME_CALL_LIMIT) return undefined;
  const { row, subject = "a tool" } = most[0] as Step;
  const how = hasFailed(table, row) ? ", failing each time" : " with the same arguments";
  return { count: most.length, reason: `called ${subject} ${most.length} times${how}` };
}
