import { closeSync, createReadStream, readSync } from "node:fs";
import { basename } from "node:path";
import { UserError } from "#common";
import { parseRotatedName } from "../rotation/names.js";
import { openIfSame } from "./snapshot.js";
import { nameOf, type Source } from "./source.js";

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
/** These could hold anything, so in a folder they are passed over. */
const ARCHIVES: [signature: RegExp, reason: string][] = Object.entries({
  xz: /^fd377a585a00/,
  bzip2: /^425a683.31415926/,
  LZ4: /^04224d18/,
  zip: /^504b0304/,
}).map(([name, signature]) => [signature, `is compressed with ${name}, which is not read. Unpack it, or use gzip`]);
/** The Collector's file exporter: a four-byte length, then a request's first field, unless it is empty. */
const PROTOBUF = /^0[0-8].{6}0a|^0{8}(?!0{8})/;

/** A source's bytes, unpacked, and how to cut them, or else why it is skipped. `onRead` counts bytes as they are stored. */
export async function openSource(
  source: Source,
  onRead: (bytes: number) => void,
): Promise<{ framing: Framing; pieces: Pieces } | { whySkipped: string }> {
  const { whySkipped, origin } = source;
  if (whySkipped !== undefined) return { whySkipped };
  if (source.mayBeUnfinished && !(await unpacksWhole(source))) {
    return { whySkipped: "is not a whole gzip file yet, but its original is read" };
  }
  const stored = counted(storedBytes(source), onRead);
  let { head, pieces } = await peek(stored);
  if (GZIP.test(head)) ({ head, pieces } = await peek(gunzip(pieces, source)));
  const reasonIn = (table: typeof REFUSALS) => table.find(([signature]) => signature.test(head))?.[1];
  const reason = reasonIn(REFUSALS) ?? reasonIn(ARCHIVES);
  if (reason === undefined) return { framing: PROTOBUF.test(head) ? "protobuf" : "text", pieces };
  await stored.return();
  const isPassedOver = origin !== "named" && (reasonIn(ARCHIVES) || parseRotatedName(basename(source.path)));
  if (isPassedOver) return { whySkipped: reason };
  throw new UserError(`${nameOf(source)} ${reason}.`);
}

export function storedBytes(source: Source): Pieces {
  const { path, size, bytes } = source;
  if (bytes) return [bytes];
  if (size !== undefined) return readFile(source, size);
  if (path !== "-") return createReadStream(path, { highWaterMark: PIECE_BYTES });
  if (process.stdin.isTTY) throw new UserError("Nothing is piped to standard input, which `-` stands for.");
  return process.stdin;
}

/** Blocking reads: the thread pool would only compete with the workers for the same cores. */
function* readFile(source: Source, size: number): Iterable<Buffer> {
  const isHeld = source.descriptor !== undefined;
  const file = source.descriptor ?? openIfSame(source);
  if (file === undefined) throw lostMeanwhile(source, "was renamed or deleted before its turn came");
  try {
    const piece = Buffer.allocUnsafe(Math.min(size, PIECE_BYTES));
    for (let position = 0; position < size; ) {
      const length = readSync(file, piece, 0, Math.min(piece.length, size - position), position);
      if (length === 0) throw lostMeanwhile(source, "was cut short while it was being read");
      position += length;
      yield piece.subarray(0, length);
    }
  } finally {
    if (!isHeld) closeSync(file);
  }
}

function lostMeanwhile(source: Source, what: string): UserError {
  return new UserError(`${source.path} ${what}, so spans would be missing. Try again.`);
}

async function unpacksWhole(source: Source): Promise<boolean> {
  try {
    for await (const _ of gunzip(storedBytes(source), source));
    return true;
  } catch (error) {
    if (error instanceof UserError) return false;
    throw error;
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
