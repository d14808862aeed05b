import type { Place } from "../read/types.js";
import type { SpanRecord } from "../record.js";
import { type AnyRecord, signalOf } from "../signals.js";
import { toMirrorLine } from "./mirror.js";
import { OtlpRequest } from "./otlp.js";

export type OutputFormat = "mirror" | "otlp";

/** Text is encoded in short runs: their pieces are still in the cache, and a character beyond Latin-1 slows only one. */
const RUN_LENGTH = 1 << 12;
/** In UTF-8, for one of a string's 16-bit units. */
const MOST_BYTES_PER_UNIT = 3;

/** Turns records into the bytes of a file. */
export class RecordWriter {
  readonly #format: OutputFormat;
  #request: OtlpRequest | undefined;
  #batch = 0;
  #text = "";
  #bytes = Buffer.alloc(0);
  #length = 0;

  constructor(format: OutputFormat) {
    this.#format = format;
  }

  /**
   * With `place`, records from OTLP/JSON keep their lines, so that rewriting the output gives the same bytes.
   * A mirror has no form for log records and data points, so they are OTLP lines there too.
   */
  add(record: AnyRecord, place?: Place): void {
    const signal = signalOf(record);
    if (this.#format === "mirror" && signal === "traces") {
      this.#endRequest();
      this.#append(`${toMirrorLine(record as SpanRecord)}\n`);
      return;
    }
    const isNewLine = place?.format === "otlp" && place.batch !== this.#batch;
    if (isNewLine || this.#request?.signal !== signal || this.#request.isFull()) this.#endRequest();
    this.#request ??= new OtlpRequest(signal);
    this.#batch = place?.batch ?? 0;
    this.#request.add(record);
    this.#append(this.#request.take());
  }

  /** The whole lines for the records added since the last call. */
  take(): Uint8Array {
    this.#endRequest();
    this.#encode();
    const bytes = new Uint8Array(this.#bytes.subarray(0, this.#length));
    this.#length = 0;
    return bytes;
  }

  #endRequest(): void {
    if (!this.#request) return;
    this.#append(`${this.#request.toString()}\n`);
    this.#request = undefined;
  }

  #append(text: string): void {
    this.#text += text;
    if (this.#text.length >= RUN_LENGTH) this.#encode();
  }

  #encode(): void {
    const room = this.#length + this.#text.length * MOST_BYTES_PER_UNIT;
    if (room > this.#bytes.length) this.#bytes = Buffer.concat([this.#bytes], room * 2);
    this.#length += this.#bytes.write(this.#text, this.#length);
    this.#text = "";
  }
}
