import { basename } from "node:path";
import { plural, UserError } from "#common";
import { conventions as builtIn } from "#conventions/data";
import { Column, type Inputs, pushKey } from "#records";
import { createPricer } from "#traces";
import { Caveats } from "../caveats.js";
import type { InspectOptions } from "../options.js";
import type { ColumnSpec } from "../table/dimensions.js";
import { parseFilters } from "../table/filters.js";
import { readFiltered, readTable, type Scanned, type TableOptions } from "../table/table.js";
import { findChannels } from "./channels.js";
import type { DetailOptions } from "./describe.js";
import { applyNames, inferNames } from "./names.js";
import { buildTraces } from "./traces.js";
import type { Run, SpanDetail } from "./types.js";

const MAX_TEXT_LENGTH = 256 * 2 ** 20;
const ADVICE = "Choose fewer spans with --trace ID, --where KEY=VALUE, --errors or --since";

export function checkTextLength(characters: number): void {
  if (characters <= MAX_TEXT_LENGTH) return;
  throw new UserError(`More than 256 MiB of text would be shown. ${ADVICE}, or leave out --content.`);
}

/** Loads each trace in which some span passes the filters. Unless only `trace` filters, the inputs are read twice. */
export async function loadRun(
  inputs: Inputs,
  options: InspectOptions,
  keep: DetailOptions,
  limit: number,
  extraColumns: ColumnSpec[] = [],
): Promise<{ run: Run; scanned: Scanned }> {
  const { conventions = builtIn, onProgress } = options;
  const checkSize = (spans: number, characters = 0) => {
    checkTextLength(characters);
    if (spans <= limit) return;
    throw new UserError(
      `More than ${plural(limit, "span")} would be shown. ${ADVICE}, or sum them all with \`stats\`.`,
    );
  };
  const price = createPricer(options.prices);
  const filters = parseFilters(options);
  const columns = [...extraColumns, { dimension: "name" }];
  const loading: TableOptions = { conventions, onProgress, traces: filters.traces, columns, keep, checkSize };
  if (!filters.onlyByTrace) {
    const { scanned, traces } = await readFiltered(inputs, options, []);
    const rows = new Set<number>();
    for (const { spans, passes } of traces()) {
      if (!spans.some(passes)) continue;
      checkSize(rows.size + spans.length);
      for (const { row } of spans) rows.add(row);
    }
    loading.spanIds = new Set(Array.from(rows, (row) => scanned.table.index.spanId(row)));
    loading.keepRow = (row) => rows.has(row);
  }

  const scanned = await readTable(inputs, loading);
  for (const span of scanned.kept.values()) nameLinks(span, scanned);
  const caveats = new Caveats();
  const traces = buildTraces(scanned, caveats, price);
  const channels = findChannels(traces);
  applyNames(traces, channels, inferNames(traces, channels, scanned.agentNames));
  // A run is made to be passed on, and a folder's path may name its owner.
  return { run: { traces, channels, caveats: caveats.list(scanned, basename) }, scanned };
}

const linkKey = new Column(Int32Array);

/** Names come from the whole input, so they are known even where their spans are filtered out. */
function nameLinks({ links }: SpanDetail, { table }: Scanned): void {
  for (const link of links) {
    pushKey(linkKey, link.traceId, link.spanId);
    const row = table.index.find(linkKey.take(), 0);
    if (row >= 0) link.target = table.at(row).labels.at(-1);
  }
}
