import type { SpanRecord } from "../record.js";
import type { Column } from "./column.js";

/** A span's key: a 64-bit hash of its trace id, then its span id. */
export const KEY_WORDS = 4;

/** A digit's value by its character code, or -1. */
const DIGITS = new Int8Array(128).fill(-1);
for (let digit = 0; digit < 16; digit++) DIGITS[digit.toString(16).charCodeAt(0)] = digit;

export function hashText(text: string, seed = 0): number {
  let hash = 0x811c9dc5 ^ seed;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return hash;
}

/** Spreads every bit over the word, and never maps two words to one. */
export function mix(word: number): number {
  const once = Math.imul(word ^ (word >>> 16), 0x85ebca6b);
  const twice = Math.imul(once ^ (once >>> 13), 0xc2b2ae35);
  return twice ^ (twice >>> 16);
}

/**
 * Writes an id as words, and says whether it is sound: lower-case hex of the right length, and not zero. Any other text is
 * hashed, so that it still equals only itself.
 */
function decodeId(id: string, count: number, words: Int32Array, offset: number): boolean {
  let digits = id.length === count * 8 ? 0 : -1;
  for (let word = 0, at = 0; word < count && digits >= 0; word++) {
    let value = 0;
    for (const end = at + 8; at < end; at++) {
      const digit = DIGITS[id.charCodeAt(at)] ?? -1;
      digits |= digit;
      value = (value << 4) | digit;
    }
    words[offset + word] = value;
  }
  if (digits < 0)
    for (let word = 0; word < count; word++) words[offset + word] = id === "" ? 0 : hashText(id, word + 1);
  return digits > 0;
}

const scratch = new Int32Array(4);

function decodeKey(traceId: string, spanId: string, words: Int32Array, offset: number): boolean {
  const soundTrace = decodeId(traceId, 4, scratch, 0);
  const high = mix(scratch[0] ?? 0);
  const low = mix((scratch[1] ?? 0) ^ high);
  words[offset] = (scratch[2] ?? 0) ^ mix(high + low);
  words[offset + 1] = (scratch[3] ?? 0) ^ low;
  return decodeId(spanId, 2, words, offset + 2) && soundTrace;
}

export function pushKey(column: Column<Int32Array>, traceId: string, spanId: string): void {
  const offset = column.extend(KEY_WORDS);
  decodeKey(traceId, spanId, column.values, offset);
}

/** A span's key, then its parent's id. */
export const ID_WORDS: number = KEY_WORDS + 2;

/** Fills `ID_WORDS` words, and says whether all the record's ids are sound, those of its links too. */
export function decodeIds(record: SpanRecord, words: Int32Array): boolean {
  const parent = record.parent_span_id;
  let sound = decodeKey(record.trace_id, record.span_id, words, 0);
  sound = (decodeId(parent ?? "", 2, words, KEY_WORDS) || parent === null) && sound;
  for (const link of record.links)
    sound &&= decodeId(link.trace_id, 4, scratch, 0) && decodeId(link.span_id, 2, scratch, 0);
  return sound;
}

export function spanIdAt(words: Int32Array, offset: number): string {
  const hex = (word = 0) => (word >>> 0).toString(16).padStart(8, "0");
  return hex(words[offset]) + hex(words[offset + 1]);
}
