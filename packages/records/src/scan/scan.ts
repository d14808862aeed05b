import { type OptionNames, refuseUnknownOptions } from "#common";
import type { SpanIndex } from "../ids/span-index.js";
import { takeSnapshot, withSnapshot } from "../input/snapshot.js";
import type { InputSource, Inputs } from "../input/source.js";
import type { ReadOptions } from "../read/types.js";
import type { Copies } from "./job.js";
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
   * Forgets all that was collected, because some records proved to be in two files; they are then collected again without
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
  /** How many the task was given. */
  logRecords: number;
  dataPoints: number;
  /** The poorer copies that were left out. */
  copies: number;
  index?: SpanIndex;
}

/** Runs a task on every record in some files, folders, globs or standard input (`-`). */
export async function scan<Setup, Result>(
  inputs: Inputs,
  options: ScanOptions<Setup, Result> & { index: true },
): Promise<Required<ScanSummary>>;
export async function scan<Setup, Result>(inputs: Inputs, options: ScanOptions<Setup, Result>): Promise<ScanSummary>;
export async function scan<Setup, Result>(inputs: Inputs, options: ScanOptions<Setup, Result>) {
  refuseUnknownOptions(options, SCAN_OPTIONS);
  for await (const step of scanChunks(inputs, options)) {
    if ("files" in step) return step;
    await options.collect(step.result, step.chunk);
  }
}

/** Lets `use` scan the inputs several times and see the same rows, even from a pipe or a file that is growing. */
export function withRereadable<Value>(inputs: Inputs, use: (inputs: Inputs) => Promise<Value>): Promise<Value> {
  return withSnapshot(inputs, async ({ sources }) => {
    await makeRereadable(sources);
    return use({ sources });
  });
}

async function makeRereadable(sources: readonly InputSource[]): Promise<void> {
  if (sources.some(({ size }) => size === undefined)) await (await import("../input/spool.js")).spoolPipes(sources);
}

/** Gives each chunk's result, and last the summary. */
export async function* scanChunks<Setup, Result>(
  inputs: Inputs,
  options: Omit<ScanOptions<Setup, Result>, "collect">,
): AsyncGenerator<{ result: Result; chunk: Chunk } | ScanSummary> {
  const { task, setup, exact, arrayKeys, restart, onProgress } = options;
  const { sources, close } = await takeSnapshot(inputs);
  const threads = new Threads(task, setup, { exact, arrayKeys });
  try {
    let copies: Copies[] | undefined;
    // Among several files, a first pass looks for copies. It is the only one if it also visits, and finds none.
    if (sources.length > 1) {
      await makeRereadable(sources);
      const first = new Pass(sources, { visit: restart !== undefined, index: true, likeness: true });
      yield* first.run(threads, onProgress);
      const index = first.index();
      copies = first.findCopies(index);
      if (!copies && restart) return yield summarize(first, index);
      await restart?.();
    }
    const pass = new Pass(sources, { visit: true, index: options.index ?? false, likeness: false }, copies);
    yield* pass.run(threads, onProgress);
    yield summarize(pass, options.index ? pass.index() : undefined);
  } finally {
    close();
    await threads.close();
  }
}

function summarize({ files, skipped, progress: { spans } }: Pass, index: SpanIndex | undefined): ScanSummary {
  const total = (count: "spans" | "logRecords" | "dataPoints") =>
    files.reduce((sum, file) => sum + (file[count] ?? 0), 0);
  return {
    files,
    skipped,
    spans,
    logRecords: total("logRecords"),
    dataPoints: total("dataPoints"),
    copies: total("spans") - spans,
    index,
  };
}
