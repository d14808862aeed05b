import { setTimeout } from "node:timers/promises";
import { type Inputs, nameOf } from "../input/source.js";
import type { Problem, ReadOptions } from "../read/types.js";
import type { SpanRecord } from "../record.js";
import { type LocatedRecord, readRecords } from "../scan/read-records.js";
import { toMirrorLine } from "../write/mirror.js";
import type { Addition } from "./lines.js";
import { Tail } from "./tail.js";

const POLL_MS = 200;

export interface FollowRecordsOptions extends ReadOptions {
  /** Ends the reading, after one last look at what is new. */
  signal?: AbortSignal;
  /** Hears of a broken line, and of an input that is not there yet. */
  onNotice?(notice: string): void | Promise<void>;
}

/**
 * The spans that the inputs hold, and then those that they gain, each once however its file is rotated. Every look at
 * the inputs ends with an empty batch, so that the caller can act as time passes. Only pipes end by themselves.
 */
export async function* followRecords(
  inputs: readonly string[],
  { signal, onNotice, ...readOptions }: FollowRecordsOptions,
): AsyncGenerator<LocatedRecord[], void> {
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

async function read({ source, linesBefore }: Addition, options: ReadOptions) {
  const records: LocatedRecord[] = [];
  const notices: string[] = [];
  const onProblem = ({ line }: Problem) => {
    notices.push(`${nameOf(source)}:${linesBefore + line} gave no span. \`validate\` says why.`);
  };
  for await (const located of readRecords({ sources: [source] }, { ...options, onProblem })) {
    records.push({ ...located, line: linesBefore + located.line });
  }
  return { records, notices };
}

/** Lets a scan read records from memory. Each is on the line of its position, counted from 1. */
export function inputOf(records: SpanRecord[]): Inputs {
  const bytes = Buffer.from(records.map((record) => `${toMirrorLine(record)}\n`).join(""));
  return { sources: [{ path: "memory", identity: "memory", origin: "named", bytes, size: bytes.length }] };
}
