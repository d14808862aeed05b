import { type Inputs, type ScanOptions, scan } from "#records";
import { arrayKeys } from "#shims/core";
import { type RowChunk, TraceTable } from "#traces";
import { freeTextLength } from "../run/describe.js";
import type { SpanDetail } from "../run/types.js";
import { createColumnReader, refuseSlip } from "./dimensions.js";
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
  const broken: Scanned["unread"] = [];
  const agentNames = new Map<string, string>();
  const kept: Scanned["kept"] = new Map();
  let characters = 0;
  const { index, files, skipped } = await scan(inputs, {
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
      checkSize?.(kept.size, characters);
      for (const { line } of problems) broken.push({ file: file.path, line });
    },
    restart() {
      chunks.length = broken.length = characters = 0;
      kept.clear();
    },
  });
  for (const [column, { dimension }] of setup.columns.entries())
    if (unseen.has(column)) refuseSlip(setup.conventions, dimension);
  const unread = [...skipped.map(({ path }) => ({ file: path })), ...broken];
  const locate = (row: number) => {
    const { file, line } = index.locate(row);
    return { file: files[file]?.path as string, line };
  };
  return { table: new TraceTable(index, chunks), agentNames, kept, unread, locate };
}
