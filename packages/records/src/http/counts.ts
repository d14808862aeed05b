import { plural, UserError } from "#common";
import { SIGNAL_NAMES, SIGNALS, type SignalName } from "../signals.js";

/** How many records of each signal. */
export type Counts = Record<SignalName, number>;

export const noCounts = (): Counts => ({ traces: 0, metrics: 0, logs: 0 });

/** Such as `3 spans and 1 log record`. */
export function describeCounts(counts: Counts): string {
  const present = SIGNAL_NAMES.filter((signal) => counts[signal] > 0);
  const [last = "0 spans", ...others] = present.map((signal) => plural(counts[signal], SIGNALS[signal].noun)).reverse();
  return others.length === 0 ? last : `${others.reverse().join(", ")} and ${last}`;
}

export function parseSignals(names: readonly string[] = SIGNAL_NAMES): SignalName[] {
  const signals = names.map((name) => SIGNAL_NAMES.find((signal) => signal === name.trim().toLowerCase()));
  if (signals.length > 0 && signals.every((signal) => signal !== undefined)) return signals;
  throw new UserError(`The signals are ${SIGNAL_NAMES.join(", ")}. Name one or more, with commas between them.`);
}
