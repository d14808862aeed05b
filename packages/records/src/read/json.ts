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
const NON_FINITE = /NaN|Infinity/;
const TOKEN = /\\.|"|-?(?:\d+(?:\.\d+)?(?:[eE][+-]?\d+)?|Infinity)|NaN/g;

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
    return parseMarked(text, exact);
  }
  return exact && MAY_BE_INEXACT.test(text) ? parseMarked(text, exact) : value;
}

/** Passes awkward numbers through `JSON.parse` as marked strings. */
function parseMarked(text: string, exact: boolean): unknown {
  checkNesting(text);
  let inString = false;
  const marked = text.replace(TOKEN, (token) => {
    if (token === '"') inString = !inString;
    else if (!inString && isAwkward(token, exact)) return `"${NUMBER_MARK}${token}"`;
    return token;
  });
  return JSON.parse(marked, (_, value: unknown) =>
    typeof value === "string" && value.startsWith(NUMBER_MARK) ? numberOf(value.slice(NUMBER_MARK.length)) : value,
  );
}

function isAwkward(token: string, exact: boolean): boolean {
  return NON_FINITE.test(token) || (exact && typeof numberOf(token) !== "number");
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
