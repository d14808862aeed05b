import type { Place } from "../read/types.js";
import type { SpanRecord } from "../record.js";
import { toMirrorLine } from "./mirror.js";
import { OtlpRequest } from "./otlp.js";

export type OutputFormat = "mirror" | "otlp";

/** Text is encoded in short runs, while its pieces are still young garbage and in the cache. */
const RUN_LENGTH = 1 << 14;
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
  #lastLength = 0;

  constructor(format: OutputFormat) {
    this.#format = format;
  }

  /** With `place`, spans from OTLP/JSON keep their lines, so that rewriting the output gives the same bytes. */
  add(record: SpanRecord, place?: Place): void {
    if (this.#format === "mirror") {
      this.#addLine(toMirrorLine(record));
      return;
    }
    if (this.#request.isFull() || (place?.format === "otlp" && place.batch !== this.#batch)) this.#endRequest();
    this.#batch = place?.batch ?? 0;
    this.#request.add(record);
  }

  /** The whole lines for the records added since the last call. */
  take(): Uint8Array {
    this.#endRequest();
    this.#encode();
    const bytes = this.#bytes.subarray(0, this.#length);
    [this.#bytes, this.#length, this.#lastLength] = [Buffer.alloc(0), 0, bytes.length];
    return bytes;
  }

  #endRequest(): void {
    if (this.#request.spans === 0) return;
    this.#addLine(this.#request.toString());
    this.#request = new OtlpRequest();
  }

  #addLine(line: string): void {
    this.#text += `${line}\n`;
    if (this.#text.length >= RUN_LENGTH) this.#encode();
  }

  #encode(): void {
    const room = this.#length + this.#text.length * MOST_BYTES_PER_UNIT;
    if (room > this.#bytes.length) {
      const larger = Buffer.allocUnsafeSlow(Math.max(room, this.#lastLength) * 2);
      this.#bytes.copy(larger, 0, 0, this.#length);
      this.#bytes = larger;
    }
    this.#length += this.#bytes.write(this.#text, this.#length);
    this.#text = "";
  }
}
