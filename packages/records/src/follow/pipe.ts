import type { Readable } from "node:stream";
import { storedBytes } from "../input/bytes.js";
import type { InputSource } from "../input/source.js";
import { type Addition, Lines } from "./lines.js";

const MOST_HELD_BYTES = 4 << 20;

/** Holds what a pipe brings between looks, and makes its writer wait when that is much. */
export class Pipe {
  hasEnded = false;
  readonly #source: InputSource;
  readonly #stream: Readable;
  readonly #lines = new Lines();
  readonly #pieces: Buffer[] = [];
  #length = 0;

  constructor(source: InputSource) {
    this.#source = source;
    this.#stream = storedBytes(source) as Readable;
    // An error is thrown at the next look.
    this.#stream.on("error", () => {});
    this.#stream.on("data", (piece: Buffer) => {
      this.#pieces.push(piece);
      this.#length += piece.length;
      if (this.#length > MOST_HELD_BYTES) this.#stream.pause();
    });
  }

  *additions(): Iterable<Addition> {
    if (this.#stream.errored) throw this.#stream.errored;
    const isOver = this.#stream.readableEnded;
    const bytes = Buffer.concat(this.#pieces.splice(0));
    this.#length = 0;
    this.#stream.resume();
    yield* this.#lines.add(this.#source, bytes);
    if (isOver) yield* this.#lines.last(this.#source, true);
    this.hasEnded = isOver;
  }

  close(): void {
    this.#stream.destroy();
  }
}
