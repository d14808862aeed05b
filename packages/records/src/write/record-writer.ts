import type { Place } from "../read/types.js";
import type { SpanRecord } from "../record.js";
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
  #request = new OtlpRequest();
  #batch = 0;
  #text = "";
  #bytes = Buffer.alloc(0);
  #length = 0;

  constructor(format: OutputFormat) {
    this.#format = format;
  }

  /** With `place`, spans from OTLP/JSON keep their lines, so that rewriting the output gives the same bytes. */
  add(record: SpanRecord, place?: Place): void {
    if (this.#format === "mirror") {
      this.#append(`${toMirrorLine(record)}\n`);
      return;
    }
    if (this.#request.isFull() || (place?.format === "otlp" && place.batch !== this.#batch)) this.#endRequest();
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
    if (this.#request.spans === 0) return;
    this.#append(`${this.#request.toString()}\n`);
    this.#request = new OtlpRequest();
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
