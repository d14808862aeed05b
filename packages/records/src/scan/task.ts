import type { RecordSink } from "../read/types.js";

/** Sees the records of one chunk, which is about a megabyte of one file. */
export interface ChunkVisitor<Result> extends RecordSink {
  /** What it gives must survive a structured clone. */
  finish(): Result;
}

export type VisitorFactory<Result> = () => ChunkVisitor<Result>;

/** The work that a scan does on each record, on whichever thread has time. */
export interface Task<Setup, Result> {
  /** The module that exports this as `task`. Without one, all the work is done on the calling thread. */
  url?: string;
  /** Called once on each thread. */
  prepare(setup: Setup): VisitorFactory<Result> | Promise<VisitorFactory<Result>>;
}

export function defineTask<Setup, Result>(url: string, prepare: Task<Setup, Result>["prepare"]): Task<Setup, Result> {
  return { url, prepare };
}
