import { ROLES, type Role } from "#model";
import type { Tokens } from "../tokens.js";
import type { Table } from "./table.js";
import { Flag } from "./task.js";
import { skipTokens, unpackTokens } from "./usage.js";

/** A span that bears on an agent's work or spend: a turn, a call, a tool, or any span with usage. */
export interface Step {
  row: number;
  role: Role;
  /** The nearest step above it. */
  parent: Step | undefined;
  /** The nearest turn above it. */
  turn: Step | undefined;
  /** The agent, tool or worker that it is about; for a call, the library that recorded it. */
  subject: string | undefined;
  reported: Tokens | undefined;
  /** The part of `reported` that no other span is credited with. */
  counted: Tokens | undefined;
  /** Why its tokens are not the whole truth. */
  doubt: Doubt | undefined;
  /** Another span stands for the same call. */
  isRepeat: boolean;
  spentBelow: Tokens | undefined;
  /** There is a call or a turn below it. */
  hasWorkBelow: boolean;
}

export type Doubt = "call-without-usage" | "unmatched-roll-up" | "turn-without-calls";

/** The steps of each wanted trace, parents first. Only one trace is held as objects at a time. */
export function* stepsByTrace(table: Table, wanted: Uint8Array): Generator<Step[]> {
  const { order, traces } = table;
  const notes = usageOffsets(table);
  for (let start = 0, end = 0; start < order.length; start = end) {
    const trace = traces[order[start] as number] as number;
    while (end < order.length && traces[order[end] as number] === trace) end++;
    const steps = wanted[trace] ? stepsAmong(table, start, end, notes) : [];
    if (steps.length > 0) yield steps;
  }
}

/**
 * A row's note is the offset of its usage until the row is reached. From then on it is the row's place among the steps,
 * or else that of the nearest step above, counted from 1.
 */
function stepsAmong(table: Table, start: number, end: number, notes: Uint32Array): Step[] {
  const { order, parents, flags } = table;
  const steps: Step[] = [];
  for (let at = start; at < end; at++) {
    const row = order[at] as number;
    const parentRow = parents[row] as number;
    const above = parentRow < 0 ? 0 : (notes[parentRow] as number);
    if (((flags[row] as number) & (Flag.step | Flag.copy)) !== Flag.step) {
      notes[row] = above;
      continue;
    }
    const parent = above === 0 ? undefined : steps[above - 1];
    const hasUsage = (flags[row] as number) & Flag.hasUsage;
    const reported = hasUsage ? unpackTokens(table.usage, notes[row] as number) : undefined;
    notes[row] = steps.push({
      row,
      role: ROLES[table.role[row] as number] as Role,
      parent,
      turn: parent?.role === "turn" ? parent : parent?.turn,
      subject: table.labels[table.subject[row] as number],
      reported,
      counted: reported,
      doubt: undefined,
      isRepeat: false,
      spentBelow: undefined,
      hasWorkBelow: false,
    });
  }
  return steps;
}

function usageOffsets({ flags, usage, order }: Table): Uint32Array {
  const offsets = new Uint32Array(order.length);
  for (let row = 0, offset = 0; row < offsets.length; row++) {
    if (!((flags[row] as number) & Flag.hasUsage)) continue;
    offsets[row] = offset;
    offset = skipTokens(usage, offset);
  }
  return offsets;
}

/** Marks each trace that has a row which passes the test. */
export function tracesWhere({ traces, index }: Table, test: (row: number) => boolean): Uint8Array {
  const marks = new Uint8Array(index.traces);
  for (let row = 0; row < traces.length; row++) if (test(row)) marks[traces[row] as number] = 1;
  return marks;
}
