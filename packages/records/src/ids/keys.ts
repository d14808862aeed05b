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

/** Eight hex digits of an id that should have `digits`. An id that is not valid is hashed, so it still equals only itself. */
function hexWord(id: string, from: number, digits: number): number {
  if (id.length !== digits) return id === "" ? 0 : hashText(id, from + 1);
  let word = 0;
  let seen = 0;
  for (let at = from; at < from + 8; at++) {
    const digit = DIGITS[id.charCodeAt(at)] ?? -1;
    seen |= digit;
    word = (word << 4) | digit;
  }
  return seen < 0 ? hashText(id, from + 1) : word;
}

export function pushKey(column: Column<Int32Array>, traceId: string, spanId: string): void {
  const at = column.extend(2);
  const high = mix(hexWord(traceId, 0, 32));
  const low = mix(hexWord(traceId, 8, 32) ^ high);
  column.values[at] = hexWord(traceId, 16, 32) ^ mix(high + low);
  column.values[at + 1] = hexWord(traceId, 24, 32) ^ low;
  pushSpanId(column, spanId);
}

export function pushSpanId(column: Column<Int32Array>, spanId: string): void {
  const at = column.extend(2);
  column.values[at] = hexWord(spanId, 0, 16);
  column.values[at + 1] = hexWord(spanId, 8, 16);
}

export function spanIdAt(words: Int32Array, offset: number): string {
  const hex = (word = 0) => (word >>> 0).toString(16).padStart(8, "0");
  return hex(words[offset]) + hex(words[offset + 1]);
}

export function spanIdOfKey(keys: Int32Array, offset: number): string {
  return spanIdAt(keys, offset + 2);
}
