import { refuseUnknownOptions } from "#common";
import { conventions as builtIn } from "#conventions/data";
import type { Conventions } from "#model";
import { type Cost, createPricer, noTokens, sumOf, sumOfCosts, type Tokens } from "#traces";
import { type Caveat, Caveats } from "../caveats.js";
import { INSPECT_OPTIONS, type InspectOptions } from "../options.js";
import { findDimension } from "../table/dimensions.js";
import { readFiltered } from "../table/table.js";
import { type Group, Groups, NO_COST } from "./groups.js";
import { findLoops, type Loop } from "./loops.js";

export interface StatsOptions extends InspectOptions {
  /** `type` (the default), `role`, `name`, `trace`, `agent`, `model`, `tool`, `conversation`, `channel` or attribute keys. */
  by?: string[];
}

export interface Stats {
  spans: number;
  traces: number;
  failedSpans: number;
  /** Each token once. `caveats` says what they leave out. */
  tokens: Tokens;
  cost: Cost;
  caveats: Caveat[];
  by: string[];
  groups: Group[];
  /** The worst first. */
  loops: Loop[];
}

export async function computeStats(inputs: string[], options: StatsOptions = {}): Promise<Stats> {
  refuseUnknownOptions(options, { ...INSPECT_OPTIONS, by: true });
  const { conventions = builtIn } = options;
  const by = options.by?.length ? [...new Set(options.by)] : ["type"];
  const price = createPricer(options.prices);
  const { scanned, traces: allTraces } = await readFiltered(inputs, options, by);
  const { table, locate } = scanned;

  const grouping = new Groups(by, findDimension(conventions, by.at(-1) as string).timed, price);
  const caveats = new Caveats();
  const loops: Loop[] = [];
  let traces = 0;
  for (const { spans, passes, valuesOf, spendValuesOf } of allTraces()) {
    const selected = spans.filter(passes);
    if (selected.length > 0) traces++;
    for (const span of selected) {
      const values = valuesOf(span);
      grouping.add(span, values, spendValuesOf?.(span) ?? values);
      caveats.add(span);
    }
    for (const [turn, sign] of findLoops(spans)) {
      if (passes(turn))
        loops.push({ agent: turn.subject, spanId: table.index.spanId(turn.row), ...locate(turn.row), ...sign });
    }
  }

  const groups = grouping.list();
  if (!options.by?.length) for (const group of groups) group.role = plainRole(conventions, group.key.type);
  return {
    spans: groups.reduce((sum, group) => sum + group.spans, 0),
    traces,
    failedSpans: groups.reduce((sum, group) => sum + group.failedSpans, 0),
    tokens: groups.map(({ tokens }) => tokens ?? undefined).reduce(sumOf, undefined) ?? noTokens(),
    cost: groups.reduce<Cost>((sum, { cost }) => sumOfCosts(sum, cost) as Cost, NO_COST),
    caveats: caveats.list(scanned),
    by,
    groups,
    loops: loops.sort((a, b) => b.count - a.count),
  };
}

function plainRole({ model }: Conventions, type: string | null | undefined): string | undefined {
  const role = model.spans.find(({ id }) => id === type)?.role;
  return role === "other" ? undefined : role?.replace("_", " ");
}
