import { perShape, unicodeEscape } from "#common";
import { WholeDouble } from "../record.js";
import { toBase64 } from "./base64.js";

const NEEDS_ESCAPE = /[^ !#-[\]-~]/;
const BEYOND_ASCII = /[\u007f-\uffff]/g;

/** What Python's `json.dumps(value, sort_keys=True)` writes. */
export function toPythonJson(value: unknown): string {
  switch (typeof value) {
    case "string":
      return quote(value);
    case "number":
      return Number.isSafeInteger(value) ? String(value) : floatText(value);
    case "boolean":
    case "bigint":
      return String(value);
    case "object":
      if (value === null) return "null";
      if (Array.isArray(value)) return arrayText(value);
      if (value instanceof WholeDouble) return floatText(value.value);
      return value instanceof Uint8Array ? `"${toBase64(value)}"` : objectText(value, toPythonJson);
    default:
      return "null";
  }
}

/** Writes an object's members in key order. Those that are `undefined` are left out. */
export function objectText(object: object, write: (value: unknown, key: string) => string): string {
  const values = Object.values(object);
  let text = "";
  for (const { key, position, label } of fieldsOf(object)) {
    const value = values[position];
    if (value !== undefined) text += (text === "" ? label.slice(2) : label) + write(value, key);
  }
  return `{${text}}`;
}

function arrayText(items: unknown[]): string {
  if (items.length === 0) return "[]";
  let text = toPythonJson(items[0]);
  for (let at = 1; at < items.length; at++) text += `, ${toPythonJson(items[at])}`;
  return `[${text}]`;
}

function quote(text: string): string {
  if (!NEEDS_ESCAPE.test(text)) return `"${text}"`;
  return JSON.stringify(text).replace(BEYOND_ASCII, unicodeEscape);
}

function floatText(value: number): string {
  if (!Number.isFinite(value)) return String(value);
  if (value === 0) return Object.is(value, -0) ? "-0.0" : "0.0";
  const size = Math.abs(value);
  if (size < 1e-4 || size >= 1e16) return value.toExponential().replace(/(?<=e.)\d$/, "0$&");
  return Number.isInteger(value) ? `${value}.0` : String(value);
}

/**
 * In sorted order: a key, its position in the object, and the text before its value. Objects with the same keys in the
 * same order, which most spans are, are sorted once.
 */
const fieldsOf = perShape((keys) =>
  keys
    .map((key, position) => ({ key, position, label: [", ", quote(key), ": "].join("") }))
    .sort((a, b) => byCodePoint(a.key, b.key)),
);

/** Python's order. JavaScript's own puts a surrogate pair before the characters from U+E000. */
function byCodePoint(a: string, b: string): number {
  let at = 0;
  while (at < a.length && a[at] === b[at]) at++;
  return (a.codePointAt(at) ?? -1) - (b.codePointAt(at) ?? -1);
}
