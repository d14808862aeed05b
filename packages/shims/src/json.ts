import { MAX_DEPTH, parseJson as parseExactly, toPythonJson, WholeDouble } from "#records/core";
import { nestsWithin } from "./messages/shape.js";

/** Leaves room for the tool arguments that reshaping unfolds, so that what is written can be read again. */
const MAX_PARSED_DEPTH = MAX_DEPTH / 2;

/** A list or a map, as opposed to any other attribute value. */
export function isStructure(value: unknown): value is object {
  return typeof value === "object" && value !== null && !(value instanceof WholeDouble || value instanceof Uint8Array);
}

/** The list or object in JSON text, with every number as it was written. Other text gives `undefined`. */
export function parseJson(text: string): object | undefined {
  if (!/^\s*[[{]/.test(text)) return undefined;
  try {
    const value = parseExactly(text, true) as object;
    return nestsWithin(value, MAX_PARSED_DEPTH) ? value : undefined;
  } catch {
    return undefined;
  }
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
