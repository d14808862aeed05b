import { refuseUnknownOptions, UserError } from "#common";
import { type Inputs, nameOf } from "../input/source.js";
import type { Format, Oddity, Problem, ReadOptions } from "../read/types.js";
import type { SpanRecord } from "../record.js";
import type { SkippedFile } from "./pass.js";
import { scanChunks } from "./scan.js";
import type { Task } from "./task.js";

export interface LocatedRecord {
  record: SpanRecord;
  path: string;
  line: number;
  format: Format;
  oddities: readonly Oddity[];
}

export interface ReadRecordsOptions extends ReadOptions {
  /** Without this, a line that gives no record throws. */
  onProblem?(problem: Problem, path: string): void;
  onSkipped?(file: SkippedFile): void;
}

const gather: Task<undefined, Omit<LocatedRecord, "path">[]> = {
  prepare: () => () => {
    const records: Omit<LocatedRecord, "path">[] = [];
    return {
      record: (record, { line, format, oddities }) => records.push({ record, line, format, oddities }),
      finish: () => records,
    };
  },
};

/** Every span in the inputs, once, on the calling thread. `scan` is the way to use every core. */
export async function* readRecords(
  inputs: Inputs,
  options: ReadRecordsOptions = {},
): AsyncGenerator<LocatedRecord, void> {
  refuseUnknownOptions(options, { onProblem: true, onSkipped: true, exact: true, arrayKeys: true });
  const { onProblem = refuse, onSkipped, ...readOptions } = options;
  for await (const step of scanChunks(inputs, { ...readOptions, task: gather, setup: undefined })) {
    if ("files" in step) return step.skipped.forEach((file) => void onSkipped?.(file));
    const { result, chunk } = step;
    for (const problem of chunk.problems) if (problem.code !== "other-signal") onProblem(problem, chunk.file.path);
    for (const located of result) yield { ...located, path: chunk.file.path };
  }
}

function refuse({ line, message }: Problem, path: string): never {
  throw new UserError(`${nameOf({ path })}:${line}: ${message}.`);
}
