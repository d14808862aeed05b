import { refuseUnknownOptions, UserError } from "#common";
import { conventions as builtIn } from "#conventions/data";
import { type Inputs, type Progress, scan, writeWhole } from "#records";
import { arrayKeys } from "#shims/core";
import { readBaseline } from "./baseline.js";
import { CHECK_OPTIONS, type CheckOptions } from "./options.js";
import type { Report } from "./report.js";
import { Run, type SpansRead } from "./run.js";
import { task } from "./task.js";

export interface FileOptions extends CheckOptions {
  /** Writes the baseline from this run instead of reading it. */
  updateBaseline?: boolean;
  /** Gives each example its span's `row`, since one line may hold several spans with one id. */
  withRows?: boolean;
  onProgress?(progress: Progress): void;
}

/** Checks files, folders, globs and `-` together. Throws a `UserError` if they cannot be read or hold no telemetry. */
export async function validateFiles(paths: Inputs, options: FileOptions = {}): Promise<Report> {
  refuseUnknownOptions(options, { ...CHECK_OPTIONS, updateBaseline: true, withRows: true, onProgress: true });
  const { conventions = builtIn, baseline: baselinePath, updateBaseline, onProgress } = options;
  if (updateBaseline && baselinePath === undefined) throw new UserError("--update-baseline needs --baseline FILE.");
  let baseline = baselinePath === undefined || updateBaseline ? undefined : readBaseline(baselinePath);
  let run = new Run(conventions, options);
  const { files, skipped, index, logRecords, dataPoints } = await scan(paths, {
    task,
    setup: run.setup,
    index: true,
    arrayKeys: arrayKeys(conventions),
    onProgress,
    collect(result, { file, firstRow, problems }) {
      run.addChunk(result, firstRow, file.path);
      for (const problem of problems) run.addProblem(problem, file.path);
    },
    restart() {
      run = new Run(conventions, options);
    },
  });
  const inputs: SpansRead = {
    index,
    files,
    skipped,
    logRecords,
    dataPoints,
    locate({ row, spanId }) {
      const { file, line } = index.locate(row);
      return { file: files[file]?.path, line, spanId: spanId.slice(0, 32), ...(options.withRows && { row }) };
    },
  };
  run.finish(inputs);
  if (updateBaseline && baselinePath !== undefined) {
    baseline = run.toBaseline();
    const text = `${JSON.stringify(baseline, null, 2)}\n`;
    await writeWhole(baselinePath, (output) => output.write(text), { madeFrom: paths });
  }
  return run.report(inputs, baseline);
}
