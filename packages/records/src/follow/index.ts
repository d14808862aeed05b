import { setTimeout } from "node:timers/promises";
import { type Inputs, nameOf } from "../input/source.js";
import type { Place, ReadOptions } from "../read/types.js";
import type { SpanRecord } from "../record.js";
import { scan } from "../scan/scan.js";
import type { Task } from "../scan/task.js";
import type { LogRecord } from "../signals.js";
import { RecordWriter } from "../write/record-writer.js";
import type { Addition } from "./lines.js";
import { Tail } from "./tail.js";

const POLL_MS = 200;

export interface Followed<Record = SpanRecord | LogRecord> {
  record: Record;
  path: string;
  line: number;
}

export interface FollowRecordsOptions extends ReadOptions {
  /** Ends the reading, after one last look at what is new. */
  signal?: AbortSignal;
  /** Hears of a broken line, and of an input that is not there yet. */
  onNotice?(notice: string): void | Promise<void>;
}

/**
 * The spans and log records that the inputs hold, and then those that they gain, each once however its file is rotated.
 * Every look at the inputs ends with an empty batch, so that the caller can act as time passes. Only pipes end by themselves.
 */
export async function* followRecords(
  inputs: readonly string[],
  { signal, onNotice, ...readOptions }: FollowRecordsOptions,
): AsyncGenerator<Followed[], void> {
  const tails = [...new Set(inputs)].map((input) => new Tail(input));
  try {
    for (let isFirst = true; ; isFirst = false) {
      const isLast = signal?.aborted;
      for (const tail of tails) {
        for await (const addition of tail.additions()) {
          const { records, notices } = await read(addition, readOptions);
          for (const notice of notices) await onNotice?.(notice);
          if (records.length > 0) yield records;
          // What was there at the start may be gigabytes.
          if (isFirst && signal?.aborted) return;
        }
        if (isFirst && tail.waitingFor) await onNotice?.(`${tail.waitingFor} Waiting for spans.`);
      }
      if (isLast || tails.every(({ hasEnded }) => hasEnded)) return;
      yield [];
      await setTimeout(POLL_MS);
    }
  } finally {
    for (const tail of tails) tail.close();
  }
}

const gather: Task<undefined, Omit<Followed, "path">[]> = {
  prepare: () => () => {
    const records: Omit<Followed, "path">[] = [];
    const add = (record: Followed["record"], { line }: Place) => records.push({ record, line });
    return { record: add, log: add, finish: () => records };
  },
};

async function read({ source, linesBefore }: Addition, options: ReadOptions) {
  const records: Followed[] = [];
  const notices: string[] = [];
  await scan(
    { sources: [source] },
    {
      ...options,
      task: gather,
      setup: undefined,
      collect(found, { problems }) {
        for (const { record, line } of found) records.push({ record, path: source.path, line: linesBefore + line });
        for (const { code, line } of problems) {
          if (code !== "other-signal")
            notices.push(`${nameOf(source)}:${linesBefore + line} gave no span. \`validate\` says why.`);
        }
      },
    },
  );
  return { records, notices };
}

/** Lets a scan read records from memory. Each span is on the line of its position, counted from 1. */
export function inputOf(spans: SpanRecord[], logs: LogRecord[]): Inputs {
  const writer = new RecordWriter("mirror");
  for (const record of [...spans, ...logs]) writer.add(record);
  const bytes = Buffer.from(writer.take());
  return { sources: [{ path: "memory", identity: "memory", origin: "named", bytes, size: bytes.length }] };
}
