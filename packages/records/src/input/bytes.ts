import { closeSync, createReadStream, readSync } from "node:fs";
import { basename } from "node:path";
import { UserError } from "#common";
import { MAX_DOCUMENT_BYTES } from "../read/limits.js";
import { parseRotatedName } from "../rotation/names.js";
import { tooLong, unpackerFor } from "./compression.js";
import { isContainerLog, withoutPrefixes } from "./log-prefixes.js";
import { gather, lengthOf, type Pieces } from "./pieces.js";
import { openIfSame } from "./snapshot.js";
import { type InputSource, nameOf } from "./source.js";

export type Framing = "text" | "protobuf";

const PIECE_BYTES = 256 << 10;
const HEAD_BYTES = 16 << 10;
const SIGNATURE_BYTES = 256;

const UTF_16 = /^(fffe|feff|((0[ad]|[2-7].)00){4}|(00(0[ad]|[2-7].)){4})/;
/** An archive could hold anything, so in a folder it is passed over. */
const ARCHIVES: [signature: RegExp, reason: string][] = Object.entries({
  xz: /^fd377a585a00/,
  bzip2: /^425a683.31415926/,
  LZ4: /^04224d18/,
  zip: /^504b0304/,
}).map(([name, signature]) => [signature, `is compressed with ${name}, which is not read. Unpack it, or use gzip`]);
/** The Collector's file exporter: a four-byte length, then a request's first field, unless it is empty. */
const PROTOBUF = /^0[0-8].{6}0a|^0{8}(?!0{8})/;

/** The body of one OTLP request: its first field's tag is a line feed, and a tag that no text has follows soon. */
const REQUEST_BODY = /^0a([89a-f].)*[0-7].(12|0a(..)*12)/;

export interface OpenSource {
  framing: Framing;
  pieces: Pieces;
  /** It is all that a container printed, so lines that hold no span are to be expected. */
  isLog?: boolean;
}

/** A source's bytes, unpacked, and how to cut them, or else why it is skipped. `onRead` counts bytes as they are stored. */
export async function openSource(
  source: InputSource,
  onRead: (bytes: number) => void,
): Promise<OpenSource | { whySkipped: string }> {
  const { whySkipped, origin } = source;
  if (whySkipped !== undefined) return { whySkipped };
  if (source.mayBeUnfinished && !(await unpacksWhole(source))) {
    return { whySkipped: "is not a whole compressed file yet, but its original is read" };
  }
  const stored = counted(storedBytes(source), onRead);
  const { signature, head, pieces } = await unpacked(stored, source);
  const archive = ARCHIVES.find(([pattern]) => pattern.test(signature))?.[1];
  const reason = UTF_16.test(signature) ? "is UTF-16 text. Save it as UTF-8" : archive;
  if (reason) {
    await stored.return();
    if (origin !== "named" && (archive || parseRotatedName(basename(source.path)))) return { whySkipped: reason };
    throw new UserError(`${nameOf(source)} ${reason}.`);
  }
  if (PROTOBUF.test(signature)) return { framing: "protobuf", pieces };
  if (REQUEST_BODY.test(signature)) return { framing: "protobuf", pieces: asOneMessage(pieces, source) };
  return isContainerLog(head)
    ? { framing: "text", pieces: withoutPrefixes(pieces), isLog: true }
    : { framing: "text", pieces };
}

async function unpacked(stored: AsyncGenerator<Buffer, void>, source: InputSource): ReturnType<typeof peek> {
  const packed = await peek(stored);
  const unpack = unpackerFor(packed.signature);
  return unpack ? peek(unpack(packed.pieces, nameOf(source))) : packed;
}

async function* asOneMessage(pieces: Pieces, source: InputSource): AsyncGenerator<Buffer, void> {
  const message = await gather(pieces, MAX_DOCUMENT_BYTES);
  if (message.length > MAX_DOCUMENT_BYTES) throw tooLong(nameOf(source));
  yield* [lengthOf(message), message];
}

export function storedBytes(source: InputSource): Pieces {
  const { path, size, bytes } = source;
  if (bytes) return [bytes];
  if (size !== undefined) return readFile(source, size);
  if (path !== "-") return createReadStream(path, { highWaterMark: PIECE_BYTES });
  if (process.stdin.isTTY) throw new UserError("Nothing is piped to standard input, which `-` stands for.");
  return process.stdin;
}

/** Blocking reads: the thread pool would only compete with the workers for the same cores. */
function* readFile(source: InputSource, size: number): Iterable<Buffer> {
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

function lostMeanwhile(source: InputSource, what: string): UserError {
  return new UserError(`${source.path} ${what}, so spans would be missing. Try again.`);
}

async function unpacksWhole(source: InputSource): Promise<boolean> {
  try {
    const { signature, pieces } = await peek(counted(storedBytes(source), () => {}));
    const unpack = unpackerFor(signature);
    for await (const _ of unpack?.(pieces, source.path) ?? pieces);
    return unpack !== undefined;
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

/** The first bytes in hex, more of them in Latin-1, and all the pieces again. */
async function peek(
  pieces: AsyncGenerator<Buffer, void>,
): Promise<{ signature: string; head: string; pieces: typeof pieces }> {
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
  return {
    signature: head.toString("hex", 0, SIGNATURE_BYTES),
    head: head.toString("latin1", 0, HEAD_BYTES),
    pieces: again(),
  };
}
