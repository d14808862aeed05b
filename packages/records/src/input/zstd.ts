import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { ZstdDecoder } from "@tootallnate/zstd-wasm";
import { lazy } from "#common";

/** Zstandard can grow 32,000-fold, so it is unpacked in steps that cannot exhaust the memory. */
const STEP_BYTES = 1 << 10;

/** The decoder does not say whether a frame has ended. But only then does it unpack another, such as this, which holds `end`. */
const PROBE = Buffer.from("28b52ffd2003190000656e64", "hex");

/** By Zstandard's error code, since this build has no texts for them. */
const REASONS: Record<number, string> = {
  16: "or its window is over 128 MiB, which is the limit",
  22: "its checksum does not match",
};

const wasm = lazy(() => readFile(createRequire(import.meta.url).resolve("@tootallnate/zstd-wasm/zstd.wasm")));

/** Zstandard's own decoder, which verifies checksums. */
export class Unzstd {
  readonly #decoder: ZstdDecoder;
  readonly #damaged: (cause: Error) => Error;

  /** `damaged` makes the error for bytes that are not whole, sound frames. */
  static async create(damaged: (cause: Error) => Error): Promise<Unzstd> {
    return new Unzstd(await ZstdDecoder.create(await wasm()), damaged);
  }

  private constructor(decoder: ZstdDecoder, damaged: (cause: Error) => Error) {
    this.#decoder = decoder;
    this.#damaged = damaged;
  }

  *unpack(bytes: Buffer): Generator<Buffer, void> {
    for (let at = 0; at < bytes.length; at += STEP_BYTES) yield* this.#step(bytes.subarray(at, at + STEP_BYTES));
  }

  /** Throws if the bytes so far end in the middle of a frame. */
  checkEnd(): void {
    if (String(Buffer.concat(this.#step(PROBE))) !== "end") throw this.#damaged(new Error("it is cut short"));
  }

  #step(bytes: Buffer): Buffer[] {
    const blocks: Buffer[] = [];
    try {
      this.#decoder.push(bytes, (block) => blocks.push(Buffer.from(block)));
    } catch (error) {
      const code = Number(/code -(\d+)/.exec((error as Error).message)?.[1]);
      throw this.#damaged(new Error(REASONS[code] ?? "it cannot be unpacked"));
    }
    return blocks;
  }
}
