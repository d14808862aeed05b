import { append, UserError } from "#common";
import { conventions as builtIn } from "#conventions/data";
import { type Inputs, type ScanOptions, scan } from "#records";
import { arrayKeys } from "#shims/core";
import { type LogChunk, type RowChunk, type TraceSpan, TraceTable } from "#traces";
import type { InspectOptions } from "../options.js";
import { freeTextLength } from "../run/describe.js";
import { createLogJoiner, type LogDetail } from "../run/logs.js";
import type { SpanDetail } from "../run/types.js";
import { createColumnReader, createLabeller, createSpendLabeller, refuseSlip } from "./dimensions.js";
import { parseFilters } from "./filters.js";
import { type TableSetup, task } from "./task.js";

/** What was read of the inputs. Each span of the table has a label for each column that was asked for. */
export interface Scanned {
  table: TraceTable;
  agentNames: Map<string, string>;
  /** The spans that were to be described, by row. */
  kept: Map<number, SpanDetail>;
  /** What was passed over: whole files, then broken lines. */
  unread: { file: string; line?: number }[];
  locate(row: number): { file: string; line: number };
}

export interface TableOptions extends TableSetup, Pick<ScanOptions<never, never>, "onProgress"> {
  /** Tells a wanted span from one in another trace that shares its id. */
  keepRow?(row: number): boolean;
  /** Throws to stop the reading when too much is kept. */
  checkSize?(spans: number, characters: number): void;
}

export async function readTable(inputs: Inputs, options: TableOptions): Promise<Scanned> {
  const { onProgress, keepRow = () => true, checkSize, ...setup } = options;
  // A worker's error would not reach the user as plainly.
  for (const column of setup.columns) createColumnReader(setup.conventions, column);
  const unseen = new Set(setup.columns.keys());
  const chunks: RowChunk[] = [];
  const logUsage: LogChunk[] = [];
  /** By trace id and span id. */
  const logs = new Map<string, LogDetail[]>();
  const broken: Scanned["unread"] = [];
  const agentNames = new Map<string, string>();
  const kept: Scanned["kept"] = new Map();
  let characters = 0;
  const { index, files, skipped, logRecords, dataPoints } = await scan(inputs, {
    task,
    setup,
    onProgress,
    index: true,
    arrayKeys: arrayKeys(setup.conventions),
    collect(result, { file, firstRow, problems }) {
      chunks.push(result.rows);
      for (const column of unseen) if (result.seen[column]) unseen.delete(column);
      for (const [id, name] of result.agentNames) agentNames.set(id, name);
      for (const [offset, span] of result.kept) {
        if (!keepRow(firstRow + offset)) continue;
        kept.set(firstRow + offset, span);
        characters += freeTextLength(span);
      }
      if (result.logUsage.keys.length > 0) logUsage.push(result.logUsage);
      for (const log of result.logs) {
        append(logs, `${log.traceId} ${log.spanId}`, log);
        characters += JSON.stringify(log).length;
      }
      checkSize?.(kept.size, characters);
      for (const { line } of problems) broken.push({ file: file.path, line });
    },
    restart() {
      chunks.length = logUsage.length = broken.length = characters = 0;
      kept.clear();
      logs.clear();
    },
  });
  if (index.size === 0 && logRecords + dataPoints > 0)
    throw new UserError("The input holds logs or metrics, but no spans.");
  for (const [column, { dimension }] of setup.columns.entries())
    if (unseen.has(column)) refuseSlip(setup.conventions, dimension);
  if (logs.size > 0) {
    const join = createLogJoiner(setup.conventions);
    for (const span of kept.values()) join(span, logs.get(`${span.traceId} ${span.spanId}`) ?? []);
  }
  const unread = [...skipped.map(({ path }) => ({ file: path })), ...broken];
  const locate = (row: number) => {
    const { file, line } = index.locate(row);
    return { file: files[file]?.path as string, line };
  };
  return { table: new TraceTable(index, chunks, logUsage), agentNames, kept, unread, locate };
}

/** Reads the inputs, and gives each trace with a test of the filters, and each span's values for the dimensions `by`. */
export async function readFiltered(inputs: Inputs, options: InspectOptions, by: string[]) {
  const { conventions = builtIn, onProgress } = options;
  const filters = parseFilters(options);
  const columns = [...filters.columns, ...by.map((dimension) => ({ dimension }))];
  const scanned = await readTable(inputs, { conventions, columns, traces: filters.traces, onProgress });
  const labelsOf = createLabeller(conventions, columns);
  const spendLabelsOf = createSpendLabeller(conventions, columns);
  const valuesIn = (labels: TraceSpan["labels"][]) => (span: TraceSpan) =>
    labels[span.position]?.slice(filters.columns.length) ?? [];
  // Whole traces are counted before any filter applies, or a span's repeat would be counted in its place.
  function* traces() {
    for (const spans of scanned.table.traces()) {
      const labels = labelsOf(spans);
      const passes = (span: TraceSpan) => filters.test(span, labels[span.position] ?? []);
      const ofSpend = spendLabelsOf(spans, labels);
      // Without `spendValuesOf`, each span's spend goes to its own group.
      yield {
        spans,
        passes,
        valuesOf: valuesIn(labels),
        spendValuesOf: ofSpend === labels ? undefined : valuesIn(ofSpend),
      };
    }
  }
  return { scanned, traces };
}
