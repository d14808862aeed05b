import { tried, UserError } from "#common";
import { type InputSource, nameOf } from "../input/source.js";
import { MAX_DOCUMENT_BYTES } from "../read/limits.js";

const LINE_FEED = 0x0a;

/** Whole lines that an input has gained, as a source of their own. */
export interface Addition {
  source: InputSource;
  linesBefore: number;
}

/** Cuts an input that arrives in pieces at the ends of its lines. */
export class Lines {
  /** How many bytes it has been given. */
  length = 0;
  #lineCount = 0;
  readonly #unfinished: Buffer[] = [];
  #unfinishedLength = 0;

  *add(source: InputSource, piece: Buffer): Iterable<Addition> {
    const end = piece.lastIndexOf(LINE_FEED) + 1;
    this.length += piece.length;
    if (end > 0) yield this.#take(source, piece.subarray(0, end));
    if (end < piece.length) this.#unfinished.push(Buffer.from(piece.subarray(end)));
    this.#unfinishedLength += piece.length - end;
    if (this.#unfinishedLength <= MAX_DOCUMENT_BYTES) return;
    const place = `${nameOf(source)}:${this.#lineCount + 1}`;
    throw new UserError(`${place}: this line is over ${MAX_DOCUMENT_BYTES >> 20} MiB, which is the limit.`);
  }

  /** A last line that lacks only its line end, or with `isOver` whatever is left. */
  *last(source: InputSource, isOver: boolean): Iterable<Addition> {
    if (this.#unfinishedLength === 0) return;
    if (isOver || isJson(Buffer.concat(this.#unfinished))) yield this.#take(source, Buffer.alloc(0));
  }

  #take({ path, origin, identity }: InputSource, end: Buffer): Addition {
    const bytes = Buffer.concat([...this.#unfinished.splice(0), end]);
    const linesBefore = this.#lineCount;
    this.#unfinishedLength = 0;
    for (let at = end.indexOf(LINE_FEED); at >= 0; at = end.indexOf(LINE_FEED, at + 1)) this.#lineCount++;
    return { source: { path, origin, identity, bytes, size: bytes.length }, linesBefore };
  }
}

export function isJson(bytes: Buffer): boolean {
  return tried(() => JSON.parse(bytes.toString().trim())) !== undefined;
}
