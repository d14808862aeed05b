import { TOKEN_KINDS, type Tokens } from "../tokens.js";
import { ROLES, type Role } from "./roles.js";
import type { Table } from "./table.js";
import { Flag } from "./task.js";

/** A span that bears on an agent's work or spend: a turn, a call, a tool, or any span with usage. */
export interface Step {
  row: number;
  role: Role;
  /** The nearest step above it. */
  parent: Step | undefined;
  /** The nearest turn above it. */
  turn: Step | undefined;
  subject: string | undefined;
  reported: Tokens | undefined;
  /** The part of `reported` that no other span is credited with. */
  counted: Tokens | undefined;
  /** Why its tokens are not the whole truth. */
  doubt: Doubt | undefined;
}

export type Doubt = "call-without-usage" | "unmatched-roll-up" | "turn-without-calls";

const ALWAYS_STEPS = ROLES.map((role) => ["agent", "call", "tool"].includes(role));

/** The steps of each wanted trace, parents first. Only one trace is held as objects at a time. */
export function* stepsByTrace(table: Table, wanted: Uint8Array): Generator<Step[]> {
  const { order, parents, traces, flags, role: roles } = table;
  const tokensAt = usageReader(table);
  // For each row, its own place among its trace's steps or else that of the nearest step above, counted from 1.
  const nearest = new Int32Array(order.length);
  let steps: Step[] = [];
  let trace = -1;
  for (const row of order) {
    if (traces[row] !== trace) {
      if (steps.length > 0) {
        yield steps;
        steps = [];
      }
      trace = traces[row] as number;
    }
    if (!wanted[trace]) continue;
    const parentRow = parents[row] as number;
    const above = parentRow < 0 ? 0 : (nearest[parentRow] as number);
    const hasUsage = (flags[row] as number) & Flag.hasUsage;
    if (!hasUsage && !ALWAYS_STEPS[roles[row] as number]) {
      nearest[row] = above;
      continue;
    }
    const parent = above === 0 ? undefined : steps[above - 1];
    nearest[row] = steps.push({
      row,
      role: ROLES[roles[row] as number] as Role,
      parent,
      turn: parent?.role === "agent" ? parent : parent?.turn,
      subject: table.labels[table.subject[row] as number],
      reported: hasUsage ? tokensAt(row) : undefined,
      counted: undefined,
      doubt: undefined,
    });
  }
  if (steps.length > 0) yield steps;
}

function usageReader({ flags, usage, order }: Table): (row: number) => Tokens {
  const offsets = new Int32Array(order.length);
  for (let row = 0, offset = 0; row < offsets.length; row++) {
    offsets[row] = offset;
    if ((flags[row] as number) & Flag.hasUsage) offset += TOKEN_KINDS.length;
  }
  return (row) => {
    const at = offsets[row] as number;
    return {
      input: usage[at],
      output: usage[at + 1],
      cacheRead: usage[at + 2],
      cacheWrite: usage[at + 3],
      reasoning: usage[at + 4],
    } as Tokens;
  };
}

/** Marks each trace that has a row which passes the test. */
export function tracesWhere({ traces, index }: Table, test: (row: number) => boolean): Uint8Array {
  const marks = new Uint8Array(index.traces);
  for (let row = 0; row < traces.length; row++) if (test(row)) marks[traces[row] as number] = 1;
  return marks;
}
