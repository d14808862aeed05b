import { refuseUnknownOptions } from "#common";
import { conventions as builtIn } from "#conventions/data";
import { countTokens } from "../accounting/count.js";
import { type Caveat, Caveats } from "../caveats.js";
import { INSPECT_OPTIONS, type InspectOptions } from "../options.js";
import { findDimension } from "../table/dimensions.js";
import { parseFilters } from "../table/filters.js";
import { stepsByTrace, tracesWhere } from "../table/steps.js";
import { readTable } from "../table/table.js";
import { noTokens, sumOf, type Tokens } from "../tokens.js";
import { type Group, Groups, type NamedColumn } from "./groups.js";
import { findLoops, type Loop } from "./loops.js";

export interface StatsOptions extends InspectOptions {
  /** `type` (the default), `name`, `agent`, `model`, `tool`, `conversation`, `channel` or attribute keys. */
  by?: string[];
}

export interface Stats {
  spans: number;
  traces: number;
  failedSpans: number;
  /** Each token once. `caveats` says what they leave out. */
  tokens: Tokens;
  caveats: Caveat[];
  by: string[];
  groups: Group[];
  /** The worst first. */
  loops: Loop[];
}

export async function computeStats(inputs: string[], options: StatsOptions = {}): Promise<Stats> {
  refuseUnknownOptions(options, { ...INSPECT_OPTIONS, by: true });
  const { conventions = builtIn, onProgress } = options;
  const by = options.by?.length ? [...new Set(options.by)] : ["type"];
  const filters = parseFilters(options);
  const columns = [...filters.columns, ...by.map((dimension) => ({ dimension }))];
  const table = await readTable(inputs, { conventions, columns, traces: filters.traces, onProgress });

  const named = by.map((name, at): NamedColumn => [name, table.labelled[filters.columns.length + at] as Int32Array]);
  const grouping = new Groups(table, named, filters.test(table));
  const traces = tracesWhere(table, (row) => grouping.has(row));
  const caveats = new Caveats();
  const loops: Loop[] = [];
  // Whole traces are counted before any filter applies, or a span's repeat would be counted in its place.
  for (const steps of stepsByTrace(table, traces)) {
    countTokens(steps, table);
    for (const step of steps) {
      if (!grouping.has(step.row)) continue;
      grouping.credit(step);
      caveats.add(step);
    }
    for (const [{ row, subject }, sign] of findLoops(steps, table)) {
      if (!grouping.has(row)) continue;
      loops.push({ agent: subject, spanId: table.index.spanId(row), ...table.locate(row), ...sign });
    }
  }

  const groups = grouping.finish(findDimension(conventions, by.at(-1) as string).timed);
  return {
    spans: groups.reduce((sum, group) => sum + group.spans, 0),
    traces: traces.reduce((sum, mark) => sum + mark, 0),
    failedSpans: groups.reduce((sum, group) => sum + group.failedSpans, 0),
    tokens: groups.map(({ tokens }) => tokens ?? undefined).reduce(sumOf, undefined) ?? noTokens(),
    caveats: caveats.list(table),
    by,
    groups,
    loops: loops.sort((a, b) => b.count - a.count),
  };
}
