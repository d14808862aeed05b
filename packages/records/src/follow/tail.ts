import { createHash } from "node:crypto";
import { closeSync, fstatSync, readSync } from "node:fs";
import { UserError } from "#common";
import { openSource } from "../input/bytes.js";
import { openIfSame, type Snapshot, takeSnapshot } from "../input/snapshot.js";
import { type InputSource, nameOf } from "../input/source.js";
import { type Addition, isJson, Lines } from "./lines.js";
import { Pipe } from "./pipe.js";

const PIECE_BYTES = 1 << 20;
const FINGERPRINT_BYTES = 64 << 10;

/** What one input, such as a mirror, a folder or a pipe, gains between one look and the next. */
export class Tail {
  /** Why there is nothing to read yet. */
  waitingFor: string | undefined;
  readonly #input: string;
  /** A file is known by its first line, which it keeps when it is renamed, copied or compressed, and loses when emptied. */
  readonly #linesByFingerprint = new Map<string, Lines>();
  /** Each file's size and time when it was last read. */
  #versions = new Map<string, string>();
  #snapshot: Snapshot | undefined;
  #pipe: Pipe | undefined;

  constructor(input: string) {
    this.#input = input;
  }

  get hasEnded(): boolean {
    return this.#pipe?.hasEnded ?? false;
  }

  async *additions(): AsyncGenerator<Addition> {
    if (this.#pipe) return yield* this.#pipe.additions();
    const earlier = this.#snapshot;
    this.#snapshot = await this.#look();
    const sources = this.#snapshot?.sources ?? [];
    const pipe = sources.find(({ size }) => size === undefined);
    if (pipe) this.#pipe = new Pipe(pipe);
    // A file that has been rotated out of sight is still open, and may have gained lines first.
    const identities = new Set(sources.map(({ identity }) => identity));
    const gone = earlier?.sources.filter(({ identity }) => !identities.has(identity)) ?? [];
    const versions = new Map<string, string>();
    try {
      for (const source of [...gone, ...sources]) {
        if (source === pipe || source.isHubFile || source.whySkipped !== undefined) continue;
        const descriptor = source.descriptor ?? openIfSame(source);
        if (descriptor === undefined) continue;
        try {
          const { size, mtimeMs } = fstatSync(descriptor);
          const version = `${size} ${mtimeMs}`;
          versions.set(source.identity, version);
          if (this.#versions.get(source.identity) !== version) yield* this.#read({ ...source, descriptor, size });
        } finally {
          if (descriptor !== source.descriptor) closeSync(descriptor);
        }
      }
    } finally {
      this.#versions = versions;
      earlier?.close();
    }
  }

  close(): void {
    this.#snapshot?.close();
    this.#pipe?.close();
  }

  async #look(): Promise<Snapshot | undefined> {
    this.waitingFor = undefined;
    try {
      return await takeSnapshot([this.#input]);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      this.waitingFor = error.message;
      return undefined;
    }
  }

  async *#read(source: InputSource): AsyncGenerator<Addition> {
    const fingerprint = await fingerprintOf(source);
    if (fingerprint === undefined) return;
    const lines = this.#linesByFingerprint.get(fingerprint) ?? new Lines();
    this.#linesByFingerprint.set(fingerprint, lines);
    for await (const piece of piecesFrom(source, lines.length)) yield* lines.add(source, piece);
    yield* lines.last(source, false);
  }
}

/** Unknown until the first line is whole, and for a file that is not text. */
async function fingerprintOf(source: InputSource): Promise<string | undefined> {
  const opened = await openSource(source, () => {});
  if ("whySkipped" in opened) return undefined;
  let head = Buffer.alloc(0);
  for await (const piece of opened.pieces) {
    head = Buffer.concat([head, piece]).subarray(0, FINGERPRINT_BYTES);
    if (head.length === FINGERPRINT_BYTES) break;
  }
  if (opened.framing === "protobuf") {
    if (source.origin !== "named") return undefined;
    throw new UserError(`${nameOf(source)} holds protobuf, and only JSON lines can be followed.`);
  }
  const [line = "", ...others] = head.toString().trimStart().split("\n", 2);
  const isWhole = others.length > 0 || head.length === FINGERPRINT_BYTES || isJson(head);
  return isWhole ? createHash("sha256").update(line.trim()).digest("hex") : undefined;
}

async function* piecesFrom(source: InputSource, start: number): AsyncGenerator<Buffer> {
  if (!source.path.endsWith(".gz")) return yield* plainPieces(source, start);
  const opened = await openSource(source, () => {});
  let position = 0;
  for await (const piece of "pieces" in opened ? opened.pieces : []) {
    if (position + piece.length > start) yield piece.subarray(Math.max(0, start - position));
    position += piece.length;
  }
}

function* plainPieces({ descriptor, size = 0 }: InputSource, start: number): Iterable<Buffer> {
  const piece = Buffer.allocUnsafe(PIECE_BYTES);
  for (let position = start; position < size; ) {
    const length = readSync(descriptor as number, piece, 0, Math.min(PIECE_BYTES, size - position), position);
    if (length === 0) return;
    position += length;
    yield piece.subarray(0, length);
  }
}
