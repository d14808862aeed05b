import { WholeDouble } from "../record.js";
import { MAX_JSON_DEPTH, TooDeep } from "./limits.js";

export type JsonObject = Record<string, unknown>;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value) && !(value instanceof WholeDouble);
}

/** Text this long is measured before it is parsed, since nesting alone could exhaust the memory. */
const MEASURED_LENGTH = 4 << 20;

/** Finds every number that `JSON.parse` may change, and some text in strings that only looks like one. */
const MAY_BE_INEXACT = /[:,[]\s*-?\d+(?:\d{15}|\.0+[\s,\]}]|(?:\.\d+)?[eE][+-]?\d+[\s,\]}])/;
/** OTLP says which numbers are doubles, so only long integers matter there. Spelt out, the search can skip ahead. */
const MAY_BE_LONG = /[^"\w.]\d\d\d\d\d\d\d\d\d{8}/;
const NON_FINITE = /NaN|Infinity/;
const NUMBER = /(?<=[\s:,[])(?:-?\d(?:\d{15}|\d{0,15}[.eE])[\d.eE+-]*|-?Infinity|NaN)(?=[\s,\]}])/g;
const VALID_NUMBER = /^-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?$/;

/** Random, so that no string in a file starts with it. */
const NUMBER_MARK = `number ${Math.random()} `;

/** `JSON.parse`, with Python's `NaN` and `Infinity`. `exact` also keeps large integers, and whole doubles apart from integers. */
export function parseJson(text: string, exact: boolean): unknown {
  if (text.length > MEASURED_LENGTH) checkNesting(text);
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    if (!NON_FINITE.test(text)) throw error;
    return unmark(JSON.parse(mark(text, exact)));
  }
  if (!exact) return value;
  const awkward =
    isObject(value) && (value.resourceSpans ?? value.resourceMetrics ?? value.resourceLogs)
      ? MAY_BE_LONG
      : MAY_BE_INEXACT;
  const marked = awkward.test(text) ? mark(text, exact) : text;
  return marked.length === text.length ? value : unmark(JSON.parse(marked));
}

/** Gives nothing for text that is not JSON, but still throws past a limit. */
export function parseIfJson(text: string, exact: boolean): unknown {
  try {
    return parseJson(text, exact);
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}

/** Turns awkward numbers into marked strings, which pass through `JSON.parse` unharmed. */
function mark(text: string, exact: boolean): string {
  let inString = false;
  let quote = text.indexOf('"');
  return text.replace(NUMBER, (token, at: number) => {
    for (; quote >= 0 && quote < at; quote = text.indexOf('"', quote + 1))
      if (!isEscaped(text, quote)) inString = !inString;
    return !inString && isAwkward(token, exact) ? `"${NUMBER_MARK}${token}"` : token;
  });
}

function isEscaped(text: string, at: number): boolean {
  let before = at - 1;
  while (text.charCodeAt(before) === BACKSLASH) before--;
  return (at - before) % 2 === 0;
}

function isAwkward(token: string, exact: boolean): boolean {
  return NON_FINITE.test(token) || (exact && VALID_NUMBER.test(token) && typeof numberOf(token) !== "number");
}

function unmark(value: unknown, depth = 0): unknown {
  if (typeof value === "string")
    return value.startsWith(NUMBER_MARK) ? numberOf(value.slice(NUMBER_MARK.length)) : value;
  if (typeof value !== "object" || value === null) return value;
  if (depth > MAX_JSON_DEPTH) throw new TooDeep();
  if (Array.isArray(value)) return value.map((item) => unmark(item, depth + 1));
  const members = value as JsonObject;
  for (const key in members) members[key] = unmark(members[key], depth + 1);
  return members;
}

function numberOf(token: string): number | bigint | WholeDouble {
  const value = Number(token);
  if (/^-?\d+$/.test(token)) return Number.isSafeInteger(value) ? value : BigInt(token);
  return Number.isSafeInteger(value) ? new WholeDouble(value) : value;
}

const [QUOTE, BACKSLASH, OPEN_BRACE, CLOSE_BRACE] = [0x22, 0x5c, 0x7b, 0x7d];
/** A square bracket differs from its brace by this bit. */
const BRACE_BIT = 0x20;

function checkNesting(text: string): void {
  let depth = 0;
  let inString = false;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code === QUOTE) inString = !inString;
    else if (code === BACKSLASH) at++;
    else if (inString) continue;
    else if ((code | BRACE_BIT) === CLOSE_BRACE) depth--;
    else if ((code | BRACE_BIT) === OPEN_BRACE && ++depth > MAX_JSON_DEPTH) throw new TooDeep();
  }
}
