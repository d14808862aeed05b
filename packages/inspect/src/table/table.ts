import { type Inputs, type ScanOptions, type SpanIndex, scan } from "#records";
import { arrayKeys } from "#shims/core";
import { freeTextLength } from "../run/describe.js";
import type { SpanDetail } from "../run/types.js";
import { findDimension } from "./dimensions.js";
import { Labels, NO_LABEL } from "./labels.js";
import { NO_PARENT, orderRows } from "./order.js";
import { createColumns, createLabelled, type Facts, Flag, type TableChunk, type TableSetup, task } from "./task.js";

/** A few numbers for every span of the input, by row. */
export interface Table extends Facts {
  index: SpanIndex;
  /** A row, or negative where there is none. */
  parents: Int32Array;
  traces: Int32Array;
  /** Rows grouped by trace, each after its parent. */
  order: Int32Array;
  /** One for each column that was asked for, holding numbers of `labels`. */
  labelled: Int32Array[];
  labels: Labels["texts"];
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

export async function readTable(inputs: Inputs, options: TableOptions): Promise<Table> {
  const { onProgress, keepRow = () => true, checkSize, ...setup } = options;
  let gathered = new Gathered(setup);
  const { index, files, skipped } = await scan(inputs, {
    task,
    setup,
    onProgress,
    index: true,
    arrayKeys: arrayKeys(setup.conventions),
    collect: (result, { file, firstRow, problems }) => {
      gathered.add(result);
      for (const [offset, span] of result.kept) if (keepRow(firstRow + offset)) gathered.keep(firstRow + offset, span);
      checkSize?.(gathered.kept.size, gathered.keptCharacters);
      for (const { line } of problems) gathered.unread.push({ file: file.path, line });
    },
    restart: () => {
      gathered = new Gathered(setup);
    },
  });

  const facts = gathered.facts();
  markCopies(index, facts.flags);
  const parents = findParents(index, facts.flags);
  const traces = index.traceOrdinals();
  const order = orderRows(parents, traces, index.traces);
  const labelled = gathered.labelled.map(({ values }) => values);
  for (const [column, { dimension }] of setup.columns.entries()) {
    if (findDimension(setup.conventions, dimension).inherited) inherit(labelled[column] as Int32Array, order, parents);
  }
  const { labels, agentNames, kept } = gathered;
  const unread = [...skipped.map(({ path }) => ({ file: path })), ...gathered.unread];
  const locate = (row: number) => {
    const { file, line } = index.locate(row);
    return { file: files[file]?.path as string, line };
  };
  return { ...facts, index, parents, traces, order, labelled, labels: labels.texts, agentNames, kept, unread, locate };
}

export function startOf({ index }: Table, row: number): number {
  return index.start[row] as number;
}

export function endOf(table: Table, row: number): number {
  return startOf(table, row) + (table.duration[row] as number);
}

function markCopies(index: SpanIndex, flags: Uint8Array): void {
  for (const row of index.repeats) {
    if (index.start[row] === index.start[index.firstWithId(row)]) (flags[row] as number) |= Flag.copy;
  }
}

function findParents(index: SpanIndex, flags: Uint8Array): Int32Array {
  const parents = new Int32Array(index.size);
  for (let row = 0; row < parents.length; row++) {
    parents[row] = (flags[row] as number) & Flag.marked ? index.parentOf(row) : NO_PARENT;
  }
  return parents;
}

function inherit(labels: Int32Array, order: Int32Array, parents: Int32Array): void {
  for (const row of order) {
    const parent = parents[row] as number;
    if (labels[row] === NO_LABEL && parent >= 0) labels[row] = labels[parent] as number;
  }
}

/** The chunks so far, joined. */
class Gathered {
  readonly columns = createColumns();
  readonly labels = new Labels();
  readonly agentNames = new Map<string, string>();
  readonly unread: Table["unread"] = [];
  readonly labelled: ReturnType<typeof createLabelled>[];
  readonly kept: Table["kept"] = new Map();
  keptCharacters = 0;

  constructor({ columns }: TableSetup) {
    this.labelled = columns.map(createLabelled);
  }

  keep(row: number, span: SpanDetail): void {
    this.kept.set(row, span);
    this.keptCharacters += freeTextLength(span);
  }

  facts(): Facts {
    return Object.fromEntries(Object.entries(this.columns).map(([name, { values }]) => [name, values])) as Facts;
  }

  add({ facts, labelled, labels, agentNames }: TableChunk): void {
    const numbers = labels.map((text) => this.labels.number(text));
    for (const column of [facts.subject, ...labelled]) {
      for (let row = 0; row < column.length; row++) column[row] = numbers[column[row] as number] as number;
    }
    for (const [name, column] of Object.entries(this.columns)) column.append(facts[name as keyof Facts] as never);
    for (const [column, part] of labelled.entries()) this.labelled[column]?.append(part);
    for (const [id, name] of agentNames) this.agentNames.set(id, name);
  }
}
