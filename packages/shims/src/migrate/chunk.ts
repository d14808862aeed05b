import type { AnyRecord, OutputFormat, Place, Problem, RecordWriter } from "#records";
import type { DetectedVersions } from "../evidence.js";
import { count, emptyTally } from "./tally.js";

export type LineFault = Pick<Problem, "line" | "message">;

export type ChunkResult = ReturnType<Chunk["finish"]>;

/** The output of one part of the input, and what there is to report of it. */
export class Chunk {
  readonly tally = emptyTally();
  /** The formats in which its spans were written. */
  readonly formats = new Set<OutputFormat>();
  readonly changed = { spans: 0, logRecords: 0, dataPoints: 0 };
  /** The writer of the latest record. */
  writer: RecordWriter | undefined;
  readonly #output: Uint8Array[] = [];
  /** Records of which the reader could not keep everything. */
  readonly #damaged: LineFault[] = [];
  /** The first record that is stamped with a version that is not known. */
  #unreadable: LineFault | undefined;
  #line = 0;

  /** Notes what the reader has to say of the next record. */
  reach({ line, oddities, unkept }: Place): void {
    this.#line = line;
    for (const { code, message } of oddities) {
      if (code === "malformed") this.#damaged.push({ line, message });
      if (code === "repeated-key") count(this.tally.conflict, message);
    }
    for (const name of unkept) count(this.tally.dropped, name);
  }

  canRead({ unreadable, unknown }: DetectedVersions): boolean {
    if (unreadable) this.#unreadable ??= { line: this.#line, message: unknown.join(",") };
    return !unreadable;
  }

  write(record: AnyRecord, place: Place, writer: RecordWriter): void {
    if (this.writer && writer !== this.writer) this.#output.push(Buffer.from(this.writer.take()));
    this.writer = writer;
    writer.add(record, place);
  }

  finish() {
    const last = this.writer?.take() ?? new Uint8Array();
    const bytes: Uint8Array = this.#output.length > 0 ? new Uint8Array(Buffer.concat([...this.#output, last])) : last;
    const { tally, formats, changed } = this;
    return { bytes, tally, formats, changed, damaged: this.#damaged, unreadable: this.#unreadable };
  }
}
