import { closeSync, createReadStream, openSync, readSync } from "node:fs";
import { UserError } from "#common";
import { nameOf, type Source } from "./files.js";

/** Each piece may be overwritten by the next. */
export type Pieces = AsyncIterable<Buffer> | Iterable<Buffer>;

export type Framing = "text" | "protobuf";

const PIECE_BYTES = 256 << 10;
const HEAD_BYTES = 8;

const GZIP = /^1f8b/;
const REFUSALS: [signature: RegExp, reason: string][] = [
  [/^28b52ffd/, "is compressed with Zstandard, which is not read. Unpack it with `zstd -d`, or use gzip"],
  [
    /^.{8}28b52ffd/,
    "holds Zstandard frames from the Collector's file exporter, which are not read, even by `zstd -d`. Remove " +
      "`compression: zstd` from the exporter, or turn on its feature gate `exporter.file.nativeCompression` and " +
      "unpack its files with `zstd -d`",
  ],
  [/^(fffe|feff|((0[ad]|[2-7].)00){4}|(00(0[ad]|[2-7].)){4})/, "is UTF-16 text. Save it as UTF-8"],
];
/** The Collector's file exporter: a four-byte length, then a request's first field, unless it is empty. */
const PROTOBUF = /^0[0-8].{6}0a|^0{8}(?!0{8})/;

/** A source's bytes, unpacked, and how to cut them. `onRead` counts bytes as they are stored. */
export async function openSource(
  source: Source,
  onRead: (bytes: number) => void,
): Promise<{ framing: Framing; pieces: Pieces }> {
  const stored = counted(storedBytes(source), onRead);
  let { head, pieces } = await peek(stored);
  if (GZIP.test(head)) ({ head, pieces } = await peek(gunzip(pieces, source)));
  const refusal = REFUSALS.find(([signature]) => signature.test(head));
  if (refusal) {
    await stored.return();
    throw new UserError(`${nameOf(source)} ${refusal[1]}.`);
  }
  return { framing: PROTOBUF.test(head) ? "protobuf" : "text", pieces };
}

export function storedBytes({ path, copy, size }: Source): Pieces {
  if (size !== undefined) return readFile(copy ?? path, size);
  if (path !== "-") return createReadStream(path, { highWaterMark: PIECE_BYTES });
  if (process.stdin.isTTY) throw new UserError("Nothing is piped to standard input, which `-` stands for.");
  return process.stdin;
}

/** Blocking reads: the thread pool would only compete with the workers for the same cores. */
function* readFile(path: string, size: number): Iterable<Buffer> {
  const file = openSync(path, "r");
  try {
    const piece = Buffer.allocUnsafe(Math.min(size, PIECE_BYTES));
    for (let position = 0; position < size; ) {
      const length = readSync(file, piece, 0, Math.min(piece.length, size - position), position);
      if (length === 0) return;
      position += length;
      yield piece.subarray(0, length);
    }
  } finally {
    closeSync(file);
  }
}

async function* counted(pieces: Pieces, onRead: (bytes: number) => void): AsyncGenerator<Buffer, void> {
  for await (const piece of pieces) {
    onRead(piece.length);
    yield piece;
  }
}

/** The first bytes in hex, and all the pieces again. */
async function peek(pieces: AsyncGenerator<Buffer, void>): Promise<{ head: string; pieces: typeof pieces }> {
  let head = Buffer.alloc(0);
  while (head.length < HEAD_BYTES) {
    const { value } = await pieces.next();
    if (!value) break;
    head = Buffer.concat([head, value]);
  }
  async function* again(): AsyncGenerator<Buffer, void> {
    try {
      yield head;
      yield* pieces;
    } finally {
      await pieces.return();
    }
  }
  return { head: head.toString("hex", 0, HEAD_BYTES), pieces: again() };
}

async function* gunzip(pieces: Pieces, source: Source): AsyncGenerator<Buffer, void> {
  const [{ createGunzip }, { pipeline }] = await Promise.all([import("node:zlib"), import("node:stream")]);
  async function* copies() {
    for await (const piece of pieces) yield Buffer.from(piece);
  }
  try {
    // The pipeline hands its errors to the last stream, which is read here.
    yield* pipeline(copies, createGunzip({ chunkSize: PIECE_BYTES }), () => {});
  } catch (error) {
    if (!(error instanceof Error && "code" in error && String(error.code).startsWith("Z_"))) throw error;
    throw new UserError(`${nameOf(source)} is a damaged or unfinished gzip file (${error.message}).`);
  }
}
