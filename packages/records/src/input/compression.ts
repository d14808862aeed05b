import { UserError } from "#common";
import { MAX_DOCUMENT_BYTES } from "../read/limits.js";
import { LENGTH_BYTES, lengthOf, type Pieces } from "./pieces.js";

type Unpacker = (pieces: Pieces, name: string) => AsyncGenerator<Buffer, void>;

/** By their first bytes, in hex. A Zstandard file may start with a frame that holds no data. */
const UNPACKERS: [signature: RegExp, unpack: Unpacker][] = [
  [/^1f8b/, gunzip],
  [/^(28b52ffd|5.2a4d18)/, unzstd],
  [/^0.{7}28b52ffd/, unzstdMessages],
];

const OPEN_BRACE = 0x7b;

export function unpackerFor(signature: string): Unpacker | undefined {
  return UNPACKERS.find(([pattern]) => pattern.test(signature))?.[1];
}

const damaged = (name: string, format: string, { message }: Error) =>
  new UserError(`${name} is a damaged or unfinished ${format} file (${message}).`);

async function* gunzip(pieces: Pieces, name: string): AsyncGenerator<Buffer, void> {
  const [{ createGunzip }, { pipeline }] = await Promise.all([import("node:zlib"), import("node:stream")]);
  async function* copies() {
    for await (const piece of pieces) yield Buffer.from(piece);
  }
  try {
    // The pipeline hands its errors to the last stream, which is read here.
    yield* pipeline(copies, createGunzip({ chunkSize: 256 << 10 }), () => {});
  } catch (error) {
    throw String((error as NodeJS.ErrnoException).code).startsWith("Z_")
      ? damaged(name, "gzip", error as Error)
      : error;
  }
}

async function decoderFor(name: string) {
  return (await import("./zstd.js")).Unzstd.create((cause) => damaged(name, "Zstandard", cause));
}

async function* unzstd(pieces: Pieces, name: string): AsyncGenerator<Buffer, void> {
  const decoder = await decoderFor(name);
  for await (const piece of pieces) yield* decoder.unpack(piece);
  decoder.checkEnd();
}

/** With `compression: zstd`, the Collector's file exporter packs each message by itself. This gives the plain file. */
async function* unzstdMessages(pieces: Pieces, name: string): AsyncGenerator<Buffer, void> {
  const decoder = await decoderFor(name);
  for await (const packed of messagesOf(pieces, name)) {
    const blocks: Buffer[] = [];
    let length = 0;
    for (const block of decoder.unpack(packed)) {
      length += block.length;
      if (length > MAX_DOCUMENT_BYTES) throw tooLong(name);
      blocks.push(block);
    }
    decoder.checkEnd();
    const message = Buffer.concat(blocks);
    yield* message[0] === OPEN_BRACE ? [message, Buffer.from("\n")] : [lengthOf(message), message];
  }
}

async function* messagesOf(pieces: Pieces, name: string): AsyncGenerator<Buffer, void> {
  let held: Buffer[] = [];
  let [length, needed] = [0, LENGTH_BYTES];
  for await (const piece of pieces) {
    held.push(Buffer.from(piece));
    length += piece.length;
    if (length < needed) continue;
    let rest = Buffer.concat(held);
    for (needed = sizeOfFirst(rest); needed <= rest.length; needed = sizeOfFirst(rest)) {
      yield rest.subarray(LENGTH_BYTES, needed);
      rest = rest.subarray(needed);
    }
    if (needed > MAX_DOCUMENT_BYTES) throw tooLong(name);
    [held, length] = [[rest], rest.length];
  }
  if (length > 0) throw damaged(name, "Zstandard", new Error("its last message is cut short"));
}

const sizeOfFirst = (bytes: Buffer) => LENGTH_BYTES + (bytes.length < LENGTH_BYTES ? 0 : bytes.readUInt32BE(0));

export const tooLong = (name: string): UserError =>
  new UserError(`${name} has a message of over ${MAX_DOCUMENT_BYTES >> 20} MiB, which is the limit.`);
