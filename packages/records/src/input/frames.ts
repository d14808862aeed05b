import { UserError } from "#common";
import { MAX_DOCUMENT_BYTES } from "../read/limits.js";
import { awaitsValue } from "../read/text.js";
import type { Framing } from "./bytes.js";
import { LENGTH_BYTES, type Pieces } from "./pieces.js";

/** Whole lines, documents or messages of one file. Where it ends depends on the content alone, so two passes agree. */
export interface Frame {
  framing: Framing;
  firstLine: number;
  /** The start of an `ArrayBuffer` that nothing else uses. */
  bytes: Buffer<ArrayBuffer>;
}

const FRAME_BYTES = 1 << 20;
const STORE_BYTES = FRAME_BYTES * 2;

const [NEWLINE, SPACE] = [0x0a, 0x20];
const CONTINUING = [...Buffer.from('"]},:')];

/** Finds where frames end, in bytes that grow from call to call. */
interface Cutter {
  /** Gives 0 until a frame is complete. `tooLong` is called with the lines before a value that is past the limit. */
  end(bytes: Buffer, tooLong: (linesBefore: number) => never): number;
  /** The lines or messages in the frame that just ended. */
  count(frame: Buffer): number;
}

/** Memory that starts with `bytes` and has room for `needed` in all. */
function storeHolding(bytes: Buffer, needed: number): Buffer<ArrayBuffer> {
  const store = Buffer.allocUnsafeSlow(needed <= STORE_BYTES ? STORE_BYTES : needed * 4);
  bytes.copy(store);
  return store;
}

export async function* framesOf(pieces: Pieces, framing: Framing, name: string): AsyncGenerator<Frame, void> {
  const cutter = framing === "text" ? textCutter() : messageCutter();
  let store = Buffer.alloc(0);
  let length = 0;
  let firstLine = 1;
  const tooLong = (linesBefore: number): never => {
    const unit = framing === "text" ? "line or document" : "message";
    throw new UserError(
      `${name}:${firstLine + linesBefore}: this ${unit} is over ${MAX_DOCUMENT_BYTES >> 20} MiB, which is the limit. ` +
        "Write smaller batches, one on each line.",
    );
  };
  for await (const piece of pieces) {
    const needed = length + piece.length;
    if (needed > store.length) store = storeHolding(store.subarray(0, length), needed);
    length += piece.copy(store, length);
    const end = cutter.end(store.subarray(0, length), tooLong);
    if (end === 0) continue;
    const frame = { framing, firstLine, bytes: store.subarray(0, end) };
    firstLine += cutter.count(frame.bytes);
    store = storeHolding(store.subarray(end, length), length - end);
    length -= end;
    yield frame;
  }
  if (length > 0) yield { framing, firstLine, bytes: store.subarray(0, length) };
}

function textCutter(): Cutter {
  let searched = FRAME_BYTES;
  return {
    end(bytes, tooLong) {
      let newline = bytes.indexOf(NEWLINE, searched);
      while (newline >= 0 && !isCut(bytes, newline + 1)) newline = bytes.indexOf(NEWLINE, newline + 1);
      const reach = newline < 0 ? bytes.length - 1 : newline;
      if (reach > MAX_DOCUMENT_BYTES) {
        const start = lastCut(bytes, FRAME_BYTES);
        if (reach - start > MAX_DOCUMENT_BYTES) tooLong(countLines(bytes.subarray(0, start)));
      }
      searched = newline < 0 ? Math.max(reach, FRAME_BYTES) : FRAME_BYTES;
      return newline + 1;
    },
    count: countLines,
  };
}

/** Whether the line at `at` cannot be inside a JSON value. Indented ones are passed over: their rest may not have arrived. */
function isCut(bytes: Buffer, at: number): boolean {
  const first = bytes[at] ?? SPACE;
  return first > SPACE && !CONTINUING.includes(first) && !awaitsValue(bytes, at);
}

function lastCut(bytes: Buffer, before: number): number {
  let at = before;
  while (at > 0 && !(bytes[at - 1] === NEWLINE && isCut(bytes, at))) at--;
  return at;
}

function countLines(bytes: Buffer): number {
  let lines = 0;
  for (let at = bytes.indexOf(NEWLINE); at >= 0; at = bytes.indexOf(NEWLINE, at + 1)) lines++;
  return lines;
}

function messageCutter(): Cutter {
  let end = 0;
  let messages = 0;
  return {
    end(bytes, tooLong) {
      while (end < FRAME_BYTES && end + LENGTH_BYTES <= bytes.length) {
        const length = bytes.readUInt32BE(end);
        if (length > MAX_DOCUMENT_BYTES) tooLong(messages);
        end += LENGTH_BYTES + length;
        messages++;
      }
      return end >= FRAME_BYTES && end <= bytes.length ? end : 0;
    },
    count() {
      const count = messages;
      end = messages = 0;
      return count;
    },
  };
}
