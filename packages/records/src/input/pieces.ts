/** A file's bytes, a piece at a time. Each piece may be overwritten by the next. */
export type Pieces = AsyncIterable<Buffer> | Iterable<Buffer>;

/** The Collector's file exporter puts each message's length in front of it, big-endian. */
export const LENGTH_BYTES = 4;

export function lengthOf(message: Uint8Array): Buffer {
  const length = Buffer.alloc(LENGTH_BYTES);
  length.writeUInt32BE(message.length);
  return length;
}

/** All the bytes, or as many as show that they are over the limit. The rest are read and dropped. */
export async function gather(pieces: Pieces, limit: number): Promise<Buffer> {
  const kept: Buffer[] = [];
  let length = 0;
  for await (const piece of pieces) {
    if (length <= limit) kept.push(Buffer.from(piece));
    length += piece.length;
  }
  return Buffer.concat(kept);
}
