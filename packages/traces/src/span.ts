import type { Role } from "#model";
import type { Tokens } from "./tokens.js";

/** In microseconds. SDKs start spans on a millisecond clock and end them on a finer one. */
export const CLOCK_GRAIN = 2000;

/** Why a span's tokens are not the whole truth. */
export type Doubt =
  | "call-without-usage"
  | "partial-usage"
  | "total-disagrees"
  | "unmatched-roll-up"
  | "turn-without-calls"
  | "likely-running-total";

/** One span as the table knows it. Times are in microseconds. */
export interface TraceSpan {
  /** Its position in the input. */
  readonly row: number;
  readonly role: Role;
  readonly start: number;
  readonly duration: number;
  readonly failed: boolean;
  /** What the table's owner asked to keep of each span. A hash is 0 where there was no value. */
  readonly labels: readonly (string | undefined)[];
  readonly hashes: readonly number[];

  /** A step bears on an agent's work or spend: a turn, a call, a tool, or any span with usage. Only steps have the fields below. */
  readonly isStep: boolean;
  /** The agent, tool or worker that it is about. */
  readonly subject: string | undefined;
  /** The instrumentation that recorded it. */
  readonly library: string | undefined;
  /** A hash of the response id or the tool call id, or 0. */
  readonly callId: number;
  readonly provider: string | undefined;
  readonly requestModel: string | undefined;
  readonly responseModel: string | undefined;
  /** Such as `flex` or `priority`: the one that served it, or else the one that it asked for. */
  readonly serviceTier: string | undefined;
  /** The time to the first chunk of a streamed answer. */
  readonly firstChunk: number | undefined;
  /** The usage that it states, which may repeat another span's. */
  readonly reported: Tokens | undefined;
  /** The part of `reported` that no other span is credited with. Totals are sums of this. */
  readonly counted: Tokens | undefined;
  readonly doubt: Doubt | undefined;
  /** Its library is known to report running totals on turns. */
  readonly mayBeRunningTotal: boolean;
  /** Its usage is its agent's total since that was made, and so is never counted. */
  readonly isRunningTotal: boolean;
  /** The span that stands for the same call or turn: `above`, or one beside it, perhaps in another trace. */
  readonly repeatOf: TraceSpan | undefined;

  /** Its place in its trace's list, where parents come first. */
  readonly position: number;
  readonly parent: TraceSpan | undefined;
  /** It names a parent that is not in the input. */
  readonly isOrphan: boolean;
  /** It is its own ancestor. One span of each cycle is left without its `parent`. */
  readonly inCycle: boolean;
  readonly repeatsId: boolean;
  /** An earlier row holds the same span, as after an exporter's retry. */
  readonly isCopy: boolean;
  /** The nearest step above it. */
  readonly above: TraceSpan | undefined;
  /** The nearest turn or workflow above it. */
  readonly turn: TraceSpan | undefined;
}

/** A span while the table is still working it out. */
export type PendingSpan = { -readonly [Field in keyof TraceSpan]: TraceSpan[Field] };

export const isModelCall = ({ role }: { role: Role }): boolean => role === "model_call" || role === "embedding";
export const isRun = ({ role }: { role: Role }): boolean => role === "turn" || role === "workflow";
export const endOf = ({ start, duration }: TraceSpan): number => start + duration;

/** The span of the same tool call around this one, as a tool's is around that of the MCP client which carries it out. */
export function toolAround({ role, subject, above }: TraceSpan): TraceSpan | undefined {
  return role === "tool" && above?.role === "tool" && above.subject === subject ? above : undefined;
}

/** For each span of a trace, by position, its nearest ancestor that passes a test. A trace may be too deep to climb for each. */
export function nearestAbove(
  spans: readonly TraceSpan[],
  test: (span: TraceSpan) => boolean,
): (TraceSpan | undefined)[] {
  const found: (TraceSpan | undefined)[] = [];
  for (const { parent } of spans) found.push(!parent || test(parent) ? parent : found[parent.position]);
  return found;
}
