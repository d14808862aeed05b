import { refuseUnknownOptions, UserError } from "#common";
import { conventions as builtIn } from "#conventions/data";
import { type Inputs, type Progress, scan, writeWhole } from "#records";
import { arrayKeys } from "#shims/core";
import { readBaseline } from "./baseline.js";
import type { Example } from "./findings.js";
import { CHECK_OPTIONS, type CheckOptions } from "./options.js";
import type { Report } from "./report.js";
import { type SpansRead, Validation } from "./run.js";
import { task } from "./task.js";

export interface FileOptions extends CheckOptions {
  /** Writes the baseline from this run instead of reading it. */
  updateBaseline?: boolean;
  onProgress?(progress: Progress): void;
}

/** Checks files, folders, globs and `-` together. Throws a `UserError` if they cannot be read or hold no telemetry. */
export function validateFiles(paths: Inputs, options: FileOptions = {}): Promise<Report> {
  return validateAndLocate(paths, options, (example) => example);
}

/** `locate` is also told each example's position in the input, since one line may hold several spans with one id. */
export async function validateAndLocate(
  paths: Inputs,
  options: FileOptions,
  locate: (example: Example, row: number) => Example,
): Promise<Report> {
  refuseUnknownOptions(options, { ...CHECK_OPTIONS, updateBaseline: true, onProgress: true });
  const { conventions = builtIn, baseline: baselinePath, updateBaseline, onProgress } = options;
  if (updateBaseline && baselinePath === undefined) throw new UserError("--update-baseline needs --baseline FILE.");
  let baseline = baselinePath === undefined || updateBaseline ? undefined : readBaseline(baselinePath);
  let run = new Validation(conventions, options);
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
      run = new Validation(conventions, options);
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
      return locate({ file: files[file]?.path, line, spanId: spanId.slice(0, 32) }, row);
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
