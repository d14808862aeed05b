import { conventions as builtIn } from "#conventions/data";
import { createPricer, type Pricer } from "#traces";
import type { InspectOptions } from "../options.js";
import { Groups } from "../stats/groups.js";
import { type ColumnSpec, createLabeller, createSpendLabeller, findDimension } from "../table/dimensions.js";
import type { Scanned } from "../table/table.js";
import type { Grouping, PageData, RunSpan } from "./types.js";

const GROUPINGS: Grouping[] = ["agent", "model", "tool"];

/** What the table's first columns must be. */
export const GROUP_COLUMNS: ColumnSpec[] = GROUPINGS.map((dimension) => ({ dimension }));

/** Sums the spans that were kept as `stats --by` would, and tells each of them its groups. */
export function groupSpans(
  { table, kept }: Scanned,
  { conventions = builtIn, prices }: InspectOptions,
): PageData["groups"] {
  const labelsOf = createLabeller(conventions, GROUP_COLUMNS);
  const spendLabelsOf = createSpendLabeller(conventions, GROUP_COLUMNS);
  const groupsOf = (row: number) => (kept.get(row) as RunSpan).groups;
  const priceOf = createPricer(prices);
  // The pricer names a model as it was written, and only the label has been stripped.
  const price: Pricer = (span) => {
    const cost = priceOf(span);
    return cost?.unpriced.length ? { ...cost, unpriced: [groupsOf(span.row)?.model ?? "(no model)"] } : cost;
  };
  const sums = GROUPINGS.map((by) => new Groups([by], findDimension(conventions, by).timed, price));
  const byGrouping = <Value>(values: readonly Value[]) =>
    Object.fromEntries(GROUPINGS.map((by, at) => [by, values[at]])) as Record<Grouping, Value>;
  for (const spans of table.traces((row) => kept.has(row))) {
    const all = labelsOf(spans);
    const ofSpend = spendLabelsOf(spans, all);
    for (const span of spans.filter(({ row }) => kept.has(row))) {
      const labels = all[span.position] ?? [];
      (kept.get(span.row) as RunSpan).groups = byGrouping(labels);
      for (const [at, groups] of sums.entries()) groups.add(span, [labels[at]], [ofSpend[span.position]?.[at]]);
    }
  }
  return byGrouping(sums.map((groups) => groups.list()));
}
