import { type OptionNames, refuseUnknownOptions } from "#common";
import { findCopies } from "../ids/copies.js";
import { SpanIndex } from "../ids/span-index.js";
import { takeSnapshot, withSnapshot } from "../input/snapshot.js";
import type { Inputs, Source } from "../input/source.js";
import type { ReadOptions } from "../read/types.js";
import { type Chunk, type InputFile, Pass, type Progress, type SkippedFile } from "./pass.js";
import type { Task } from "./task.js";
import { Threads } from "./threads.js";

export interface ScanOptions<Setup, Result> extends ReadOptions {
  task: Task<Setup, Result>;
  /** Cloned for each worker. */
  setup: Setup;
  /** Gets each chunk's result on the calling thread, in the order of the input. */
  collect(result: Result, chunk: Chunk): void | Promise<void>;
  /**
   * Forgets all that was collected, because some spans proved to be in two files; they are then collected again without
   * the poorer copies. Without this, several files always take two passes.
   */
  restart?(): void | Promise<void>;
  index?: boolean;
  onProgress?(progress: Progress): void;
}

const SCAN_OPTIONS: OptionNames<ScanOptions<unknown, unknown>> = {
  task: true,
  setup: true,
  collect: true,
  restart: true,
  index: true,
  onProgress: true,
  exact: true,
  arrayKeys: true,
};

export interface ScanSummary {
  files: InputFile[];
  /** What came with a folder, a glob or a mirror, and holds no spans or cannot be read. */
  skipped: SkippedFile[];
  spans: number;
  /** The poorer copies that were left out. */
  copies: number;
  index?: SpanIndex;
}

/** Runs a task on every span in some files, folders, globs or standard input (`-`). */
export async function scan<Setup, Result>(
  inputs: Inputs,
  options: ScanOptions<Setup, Result> & { index: true },
): Promise<Required<ScanSummary>>;
export async function scan<Setup, Result>(inputs: Inputs, options: ScanOptions<Setup, Result>): Promise<ScanSummary>;
export async function scan<Setup, Result>(inputs: Inputs, options: ScanOptions<Setup, Result>) {
  refuseUnknownOptions(options, SCAN_OPTIONS);
  const chunks = scanChunks(inputs, options);
  try {
    for (let step = await chunks.next(); ; step = await chunks.next()) {
      if (step.done) return step.value;
      await options.collect(step.value.result, step.value.chunk);
    }
  } finally {
    await chunks.return(undefined as never);
  }
}

/** Lets `use` scan the inputs several times and see the same rows, even from a pipe or a file that is growing. */
export function withRereadable<Value>(inputs: Inputs, use: (inputs: Inputs) => Promise<Value>): Promise<Value> {
  return withSnapshot(inputs, async ({ sources }) => {
    await makeRereadable(sources);
    return use({ sources });
  });
}

async function makeRereadable(sources: readonly Source[]): Promise<void> {
  if (sources.some(({ size }) => size === undefined)) await (await import("../input/spool.js")).spoolPipes(sources);
}

type Chunks<Result, Return> = AsyncGenerator<{ result: Result; chunk: Chunk }, Return>;
type PassOptions<Setup, Result> = Omit<ScanOptions<Setup, Result>, "collect">;

export async function* scanChunks<Setup, Result>(
  inputs: Inputs,
  options: PassOptions<Setup, Result>,
): Chunks<Result, ScanSummary> {
  const { sources, close } = await takeSnapshot(inputs);
  const threads = new Threads(options.task, options.setup, { exact: options.exact, arrayKeys: options.arrayKeys });
  try {
    if (sources.length > 1) await makeRereadable(sources);
    const found = sources.length > 1 ? yield* lookForCopies(sources, threads, options) : [];
    if (!Array.isArray(found)) return found;
    const pass = new Pass(sources, { visit: true, index: options.index ?? false, likeness: false }, found);
    yield* results(pass, threads, options);
    return summarize(pass, options.index ? new SpanIndex(pass.rowData(), pass.firstRows()) : undefined);
  } finally {
    close();
    await threads.close();
  }
}

/** The first pass over several files. It gives the summary if it was enough, or else what the second leaves out. */
async function* lookForCopies<Setup, Result>(
  sources: readonly Source[],
  threads: Threads<Setup, Result>,
  options: PassOptions<Setup, Result>,
): Chunks<Result, ScanSummary | Uint8Array[]> {
  const visit = options.restart !== undefined;
  const pass = new Pass(sources, { visit, index: true, likeness: true });
  for await (const step of results(pass, threads, options)) if (visit) yield step;
  const index = new SpanIndex(pass.rowData(), pass.firstRows());
  const poorer = findCopies(index, pass.rowData(), pass.sourcesRead);
  if (!poorer) return visit ? summarize(pass, index) : [];
  await options.restart?.();
  return pass.byChunk(poorer);
}

async function* results<Setup, Result>(
  pass: Pass,
  threads: Threads<Setup, Result>,
  { onProgress }: PassOptions<Setup, Result>,
): Chunks<Result, void> {
  for await (const { chunk, result } of pass.run(threads)) {
    yield { chunk, result: result as Result };
    onProgress?.({ ...pass.progress });
  }
  // Their heaps are gone before the index takes its memory.
  await threads.close();
}

function summarize({ files, skipped, progress: { spans } }: Pass, index: SpanIndex | undefined): ScanSummary {
  return { files, skipped, spans, copies: files.reduce((held, file) => held + file.spans, 0) - spans, index };
}
