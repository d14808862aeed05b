import { entryOf, printable, UserError } from "#common";
import { conventions as builtIn } from "#conventions/data";
import { createPricer, isRun, nearestAbove, type TraceSpan } from "#traces";
import { type Caveat, Caveats } from "../caveats.js";
import type { InspectOptions } from "../options.js";
import { findDimension } from "../table/dimensions.js";
import { readFiltered } from "../table/table.js";
import { Measurer, type Measures } from "./measures.js";

export interface RunSummary {
  /** Turns that are inside no other. A trace whose steps have no turn counts as one. */
  turns: number;
  total: Measures;
  caveats: Caveat[];
}

export interface MeasuredRun extends RunSummary {
  /** For each dimension, by value. */
  groups: Map<string, Measures>[];
}

export async function measureRun(input: string, options: InspectOptions, by: string[]): Promise<MeasuredRun> {
  const { conventions = builtIn } = options;
  const price = createPricer(options.prices);
  const { scanned, traces } = await readFiltered([input], options, by);
  const dimensions = by.map((name) => ({
    isTimed: findDimension(conventions, name).timed ?? (() => true),
    tallies: new Map<string, Measurer>(),
  }));
  const [total, caveats] = [new Measurer(), new Caveats()];
  let turns = 0;

  for (const { spans, passes, valuesOf, spendValuesOf = valuesOf } of traces()) {
    const steps = spans.filter((span) => span.isStep && passes(span));
    const outermost = outermostTurns(spans);
    const ownTurns = new Set(steps.flatMap((step) => outermost[step.position] ?? []));
    turns += ownTurns.size || Math.min(steps.length, 1);
    // Latency is that of the outermost turns that the filters keep, or where they keep none, of the outermost steps.
    const timed = new Set(steps.some(isRun) ? steps.filter(isRun) : steps);
    const timedAbove = nearestAbove(spans, (span) => timed.has(span));
    for (const step of steps) {
      const cost = price(step);
      caveats.add(step);
      total.addSpend(step, cost);
      total.addStep(step, timed.has(step) && !timedAbove[step.position]);
      const [values, spendValues] = [valuesOf(step), spendValuesOf(step)];
      for (const [at, { isTimed, tallies }] of dimensions.entries()) {
        tallyOf(tallies, spendValues[at])?.addSpend(step, cost);
        tallyOf(tallies, values[at])?.addStep(step, isTimed(step));
      }
    }
  }
  if (turns === 0) throw new UserError(`${printable(input)} has no turn, model call or tool call to compare.`);
  const groups = dimensions.map(
    ({ tallies }) => new Map(Array.from(tallies, ([value, tally]) => [value, tally.measures(turns)])),
  );
  return { turns, total: total.measures(turns), caveats: caveats.list(scanned), groups };
}

function tallyOf(tallies: Map<string, Measurer>, value: string | undefined): Measurer | undefined {
  return value === undefined ? undefined : entryOf(tallies, value, () => new Measurer());
}

/** By position. Counting a sub-agent's turns too would hide the growth that adding one causes. */
function outermostTurns(spans: readonly TraceSpan[]): (TraceSpan | undefined)[] {
  const found: (TraceSpan | undefined)[] = [];
  for (const span of spans) found.push(span.turn ? found[span.turn.position] : isRun(span) ? span : undefined);
  return found;
}
