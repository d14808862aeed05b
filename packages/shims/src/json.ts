import { tried } from "#common";
import { nestsWithin } from "#providers";
import { MAX_DEPTH, parseJson as parseExactly, toPythonJson, WholeDouble } from "#records/core";

/** Leaves room for the tool arguments that reshaping unfolds, so that what is written can be read again. */
const MAX_PARSED_DEPTH = MAX_DEPTH / 2;

/** A list or a map, as opposed to any other attribute value. */
export function isStructure(value: unknown): value is object {
  return typeof value === "object" && value !== null && !(value instanceof WholeDouble || value instanceof Uint8Array);
}

/** The list or object in JSON text, with every number as it was written. Text that it cannot keep whole gives `undefined`. */
export function parseJson(text: string): object | undefined {
  const value = /^\s*[[{]/.test(text) ? tried(() => parseExactly(text, true) as object) : undefined;
  // Parsing keeps only the last value of a key that is repeated.
  return value && nestsWithin(value, MAX_PARSED_DEPTH) && stringsIn(value) === stringsWritten(text) ? value : undefined;
}

/** How many strings a value has, keys included. */
function stringsIn(value: unknown): number {
  if (!isStructure(value)) return typeof value === "string" ? 1 : 0;
  const items = Array.isArray(value) ? value : Object.values(value);
  let count = items === value ? 0 : items.length;
  for (const item of items) count += stringsIn(item);
  return count;
}

function stringsWritten(json: string): number {
  let quotes = 0;
  for (let at = json.indexOf('"'); at >= 0; at = json.indexOf('"', at + 1)) {
    let backslashes = 0;
    while (json[at - 1 - backslashes] === "\\") backslashes++;
    if (backslashes % 2 === 0) quotes++;
  }
  return quotes / 2;
}

export function stringifyJson(value: unknown): string {
  return isPlainJson(value) ? JSON.stringify(value) : toPythonJson(value);
}

/** Whether `JSON.stringify` would keep all of it. */
export function isPlainJson(value: unknown): boolean {
  if (typeof value === "number") return Number.isFinite(value);
  if (typeof value !== "object" || value === null) return typeof value !== "bigint";
  return isStructure(value) && (Array.isArray(value) ? value : Object.values(value)).every(isPlainJson);
}
