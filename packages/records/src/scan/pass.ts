import { basename } from "node:path";
import { UserError } from "#common";
import { Column, lastAtMost } from "../ids/column.js";
import { findCopies } from "../ids/copies.js";
import { KEY_WORDS } from "../ids/keys.js";
import { Rows } from "../ids/rows.js";
import { findSignalCopies } from "../ids/signal-copies.js";
import { SpanIndex } from "../ids/span-index.js";
import { openSource } from "../input/bytes.js";
import { type Frame, framesOf } from "../input/frames.js";
import { type InputSource, nameOf } from "../input/source.js";
import { CUT_SHORT, type Format, type Problem } from "../read/types.js";
import { isOfMirror } from "../rotation/names.js";
import type { Copies, Job, JobResult, Needs } from "./job.js";
import type { Threads } from "./threads.js";

export interface InputFile {
  path: string;
  /** The format of the file's first record. */
  format: Format | undefined;
  /** All that it holds, copies of spans in other files included. */
  spans: number;
  /** Set if it gave the task any. */
  logRecords?: number;
  dataPoints?: number;
  /** Set for a console exporter's file, or a container's log, that also holds what the program itself printed, which is passed over. */
  hasOtherOutput?: true;
}

export interface SkippedFile {
  path: string;
  reason: string;
}

export interface Chunk {
  file: InputFile;
  firstRow: number;
  rows: number;
  problems: Problem[];
}

export interface Progress {
  bytes: number;
  /** Unknown for a pipe. */
  totalBytes: number | undefined;
  spans: number;
}

const MAX_WAITING_FOR_FORMAT = 8;

/** One trip through all the sources. */
export class Pass {
  readonly files: InputFile[] = [];
  readonly skipped: SkippedFile[] = [];
  readonly progress: Progress;
  readonly #sources: readonly InputSource[];
  /** What each of `files` was read from. */
  readonly #sourcesRead: InputSource[] = [];
  readonly #needs: Needs;
  readonly #copies: readonly Copies[];
  readonly #rows = new Rows();
  readonly #signalKeys = new Column<Int32Array>(Int32Array);
  /** Where each chunk's spans start, and its log records and data points. */
  readonly #chunks: { source: InputSource; span: number; signal: number }[] = [];
  readonly #firstRows: number[] = [];
  readonly #logs = new Set<InputFile>();
  /** By file: its first problem, and its first line of a signal that the task does not take. */
  readonly #otherSignals = new Map<InputFile, Problem>();
  readonly #firstProblems = new Map<InputFile, Problem>();

  /** `copies` is what an earlier pass found. */
  constructor(sources: readonly InputSource[], needs: Needs, copies: readonly Copies[] = []) {
    this.#sources = sources;
    this.#needs = needs;
    this.#copies = copies;
    const totalBytes = sources.reduce((total, { size }) => total + (size ?? Number.NaN), 0);
    this.progress = { bytes: 0, totalBytes: Number.isNaN(totalBytes) ? undefined : totalBytes, spans: 0 };
  }

  async *run<Setup, Result>(
    threads: Threads<Setup, Result>,
    onProgress?: (progress: Progress) => void,
  ): AsyncGenerator<{ chunk: Chunk; result: Result }> {
    // A file's format decides which of its lines are problems, so the chunks before its first span wait for that.
    const waiting: JobResult<Result>[] = [];
    const release = () =>
      waiting
        .splice(0)
        .map((outcome) => ({ chunk: this.#account(outcome), result: outcome.result as Result }))
        .filter(() => this.#needs.visit);
    for await (const outcome of threads.run(this.#jobs(), this.progress.totalBytes ?? 0)) {
      const file = this.files[outcome.file] as InputFile;
      file.format ??= outcome.format;
      if (waiting.push(outcome) > MAX_WAITING_FOR_FORMAT || file.format) yield* release();
      onProgress?.({ ...this.progress });
    }
    yield* release();
    if (this.#needs.visit) this.#checkForRecords();
    // The workers' heaps are gone before the index takes its memory.
    await threads.close();
  }

  index(): SpanIndex {
    return new SpanIndex(
      this.#rows.view(),
      Array.from(this.files.keys(), (file) => this.#firstRows[file] ?? this.progress.spans),
    );
  }

  /** Gives the copies chunk by chunk, if there are any. */
  findCopies(index: SpanIndex): Copies[] | undefined {
    const chunks = this.#chunks;
    const firstSignals = chunks.map(({ signal }) => signal);
    const sourceOf = (row: number) => chunks[lastAtMost(firstSignals, row)]?.source as InputSource;
    const spans = findCopies(index, this.#rows.view(), this.#sourcesRead);
    const signals = findSignalCopies(this.#signalKeys.take(), sourceOf);
    if (!spans && !signals) return undefined;
    return chunks.map(({ span, signal }, at) => ({
      spans: spans?.slice(span, chunks[at + 1]?.span),
      signals: signals?.slice(signal, chunks[at + 1]?.signal),
    }));
  }

  async *#jobs(): AsyncGenerator<Job> {
    let chunk = 0;
    for (const source of this.#sources) {
      const name = nameOf(source);
      for await (const frame of this.#framesOf(source)) {
        yield { ...frame, file: this.files.length - 1, name, needs: this.#needs, leaveOut: this.#copies[chunk++] };
      }
    }
  }

  /** Lists the source as a file or as skipped, and gives its frames if it is to be read. */
  async *#framesOf(source: InputSource): AsyncGenerator<Frame> {
    const { path } = source;
    const opened = await openSource(source, (bytes) => {
      this.progress.bytes += bytes;
    });
    if ("whySkipped" in opened) return void this.skipped.push({ path, reason: opened.whySkipped });
    const frames = framesOf(opened.pieces, opened.framing, nameOf(source));
    try {
      const { value: first } = await frames.next();
      const reason = source.origin === "found" ? await whyNoRecords(first || undefined) : undefined;
      if (reason) {
        const isNewMirror = !first && isOfMirror(basename(path));
        if (!source.isHubFile && !isNewMirror) this.skipped.push({ path, reason });
        return;
      }
      const file = { path, format: undefined, spans: 0 };
      this.files.push(file);
      if (opened.isLog) this.#logs.add(file);
      this.#sourcesRead.push(source);
      if (!first) return;
      yield first;
      yield* frames;
    } finally {
      await frames.return();
    }
  }

  #account(outcome: JobResult<unknown>): Chunk {
    const { file: position, held, rows, rowData } = outcome;
    const file = this.files[position] as InputFile;
    file.spans += held;
    if (outcome.logRecords > 0) file.logRecords = (file.logRecords ?? 0) + outcome.logRecords;
    if (outcome.dataPoints > 0) file.dataPoints = (file.dataPoints ?? 0) + outcome.dataPoints;
    if (outcome.otherSignal && !this.#otherSignals.has(file)) this.#otherSignals.set(file, outcome.otherSignal);
    const problems = file.format === "console" || this.#logs.has(file) ? outcome.damage : outcome.problems;
    if (problems.length < outcome.problems.length || this.#logs.has(file)) file.hasOtherOutput = true;
    const fault = problems.find(({ code }) => code !== "other-signal");
    if (fault && !this.#firstProblems.has(file)) this.#firstProblems.set(file, fault);
    const source = this.#sourcesRead[position] as InputSource;
    this.#chunks.push({ source, span: this.progress.spans, signal: this.#signalKeys.length / KEY_WORDS });
    if (rowData) this.#rows.append(rowData);
    this.#signalKeys.append(outcome.signalKeys);
    while (this.#firstRows.length <= position) this.#firstRows.push(this.progress.spans);
    this.progress.spans += rows;
    return { file, firstRow: this.progress.spans - rows, rows, problems };
  }

  #checkForRecords(): void {
    if (this.#sources.some(({ bytes }) => bytes)) return;
    const isAnyRead = this.files.some(hasRecords);
    for (const [file, { line, message }] of this.#firstProblems) {
      // A crash just after a rotation leaves a file of one torn line, which is no reason to refuse the rest.
      if (hasRecords(file) || this.#otherSignals.has(file) || (isAnyRead && message.endsWith(CUT_SHORT))) continue;
      throw new UserError(`No spans could be read from ${nameOf(file)}. Line ${line}: ${message}.`);
    }
    for (const [file, { message }] of this.#otherSignals) {
      if (hasRecords(file) || this.#sourcesRead[this.files.indexOf(file)]?.isHubFile) continue;
      this.skipped.push({ path: file.path, reason: message.replace(/^this /, "") });
    }
    if (isAnyRead) return;
    const [only, ...others] = this.#sources;
    const reason = this.skipped[0] ? ` ${this.skipped[0].path} ${this.skipped[0].reason}.` : "";
    throw new UserError(`There are no spans in ${only && others.length === 0 ? nameOf(only) : "the input"}.${reason}`);
  }
}

const hasRecords = ({ format }: InputFile) => format !== undefined;

/** Judges a file that the user did not name by its first frame, so that a hub's large logs are not parsed for nothing. */
async function whyNoRecords(frame: Frame | undefined): Promise<string | undefined> {
  if (!frame) return "is empty";
  const mayHoldSome =
    frame.framing === "protobuf"
      ? (await import("../read/messages.js")).startsWithRequest(frame.bytes)
      : /"resource_?(spans|metrics|logs|profiles)\\?"\s*:|"span_?id"\s*:\s*"/i.test(frame.bytes.toString("latin1"));
  return mayHoldSome ? undefined : "holds no spans";
}
