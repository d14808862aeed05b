import { entryOf, printable, UserError } from "#common";
import type { Conventions } from "#model";
import { isRun, nearestAbove, type Pricer, type TraceSpan } from "#traces";
import { type Caveat, Caveats } from "../caveats.js";
import type { InspectOptions } from "../options.js";
import { createLabeller, createSpendLabeller, findDimension } from "../table/dimensions.js";
import { parseFilters } from "../table/filters.js";
import { readTable } from "../table/table.js";
import { type Measures, Tally } from "./measures.js";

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

export interface RunOptions extends InspectOptions {
  conventions: Conventions;
  by: string[];
  price: Pricer;
}

export async function measureRun(input: string, options: RunOptions): Promise<MeasuredRun> {
  const { conventions, by, price, onProgress } = options;
  const filters = parseFilters(options);
  const columns = [...filters.columns, ...by.map((dimension) => ({ dimension }))];
  const scanned = await readTable([input], { conventions, columns, traces: filters.traces, onProgress });
  const labelsOf = createLabeller(conventions, columns);
  const spendLabelsOf = createSpendLabeller(conventions, columns);
  const dimensions = by.map((name, at) => ({
    column: filters.columns.length + at,
    isTimed: findDimension(conventions, name).timed ?? (() => true),
    tallies: new Map<string, Tally>(),
  }));
  const [total, caveats] = [new Tally(), new Caveats()];
  let turns = 0;

  for (const spans of scanned.table.traces()) {
    const labels = labelsOf(spans);
    const spendLabels = spendLabelsOf(spans, labels);
    const steps = spans.filter((span) => span.isStep && filters.test(span, labels[span.position] ?? []));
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
      for (const { column, isTimed, tallies } of dimensions) {
        tallyOf(tallies, spendLabels[step.position]?.[column])?.addSpend(step, cost);
        tallyOf(tallies, labels[step.position]?.[column])?.addStep(step, isTimed(step));
      }
    }
  }
  if (turns === 0) throw new UserError(`${printable(input)} has no turn, model call or tool call to compare.`);
  const groups = dimensions.map(
    ({ tallies }) => new Map(Array.from(tallies, ([value, tally]) => [value, tally.measures(turns)])),
  );
  return { turns, total: total.measures(turns), caveats: caveats.list(scanned), groups };
}

function tallyOf(tallies: Map<string, Tally>, value: string | undefined): Tally | undefined {
  if (value === undefined) return undefined;
  if (!tallies.has(value)) tallies.set(value, new Tally());
  return tallies.get(value);
}

/** By position. Counting a sub-agent's turns too would hide the growth that adding one causes. */
function outermostTurns(spans: readonly TraceSpan[]): (TraceSpan | undefined)[] {
  const found: (TraceSpan | undefined)[] = [];
  for (const span of spans) found.push(span.turn ? found[span.turn.position] : isRun(span) ? span : undefined);
  return found;
}
