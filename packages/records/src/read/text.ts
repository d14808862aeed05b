import { isUtf8 } from "node:buffer";
import { isObject, parseIfJson } from "./json.js";
import type { ChunkReader } from "./reading.js";
import { readValue } from "./values.js";
import { whyBroken } from "./why-broken.js";

const [NEWLINE, SPACE, OPEN_BRACE, OPEN_BRACKET] = [0x0a, 0x20, 0x7b, 0x5b];
const CLOSING_BRACKETS = [...Buffer.from("]}")];
/** Inside a JSON value, a bracket opens only after one of these. */
const BEFORE_NESTED_VALUE = [...Buffer.from("[,:")];

const OPENING = /^[{[][\s{[]*("|$)/;
const INDENTED = /^\s*[{[]\s*\n\s*(["{]|resource: )/;
const SPAN_ID_FIELD = /^([ \t]*)"span_?id"\s*:/i;
const PIECE_OF_SPAN =
  /"(?:span_?id|parent_id|resource_?spans)"|^\{\s*"(?:name": .*"context"|attributes")|^\{\s*\n {4}"/i;
/** The second and third lines of what Python's console exporter prints. */
const CONSOLE_HEAD = /^\n {4}"name": .*\r?\n {4}"context": \{/;
const RECORD_START = '{"attributes": {';
const MAX_RECORD_STARTS = 8;
const UNPARSED = Symbol("unparsed");

/** Whether the line at `at` starts a new JSON value, whatever the indentation and however broken the lines before it. */
function startsValue(bytes: Buffer, at: number): boolean {
  let first = at;
  while (bytes[first] === SPACE) first++;
  return (bytes[first] === OPEN_BRACE || bytes[first] === OPEN_BRACKET) && !awaitsValue(bytes, at);
}

/** Whether the text before `at` ends where JSON needs a value. */
export function awaitsValue(bytes: Buffer, at: number): boolean {
  let before = at - 1;
  while ((bytes[before] ?? Number.POSITIVE_INFINITY) <= SPACE) before--;
  return BEFORE_NESTED_VALUE.includes(bytes[before] ?? 0);
}

/** Reads JSON values that follow each other, each on a line or over several. */
export function readText(bytes: Buffer, firstLine: number, reading: ChunkReader): void {
  const allUtf8 = isUtf8(bytes);
  let line = firstLine;
  let start = 0;
  // Up to here, lines are known not to form one document.
  let linesUntil = 0;
  while (start < bytes.length) {
    let end = lineEnd(bytes, start);
    reading.begin(line);
    // UTF-8 is the default, and naming it costs a look-up on each line. Trimming also takes off a byte order mark.
    const text = bytes.toString(undefined, start, end).trim();
    const value = text === "" ? undefined : parse(text, reading);
    if (value === UNPARSED) {
      // What the program printed without a line end, such as pytest's dots, is in front of the next span.
      const opensSpan = text.endsWith("{") && isConsoleHead(bytes, end);
      if (opensSpan) start = bytes.lastIndexOf(OPEN_BRACE, end);
      const opens = opensSpan || (start >= linesUntil && OPENING.test(text));
      const document = opens ? findDocument(bytes, start, reading) : undefined;
      if (document?.isOne) {
        line += readDocument(bytes.subarray(start, document.end), document, reading) - 1;
        end = document.end;
      } else {
        linesUntil = document?.end ?? linesUntil;
        reportBroken(text, "line", reading);
        if (allUtf8) readSwallowedRecord(text, reading);
      }
    } else if (value !== undefined && (allUtf8 || checkUtf8(bytes.subarray(start, end), reading))) {
      readValue(value, reading);
    }
    start = end + 1;
    line++;
  }
}

function lineEnd(bytes: Buffer, from: number): number {
  const end = bytes.indexOf(NEWLINE, from);
  return end < 0 ? bytes.length : end;
}

function isConsoleHead(bytes: Buffer, at: number): boolean {
  return CONSOLE_HEAD.test(bytes.toString("latin1", at, lineEnd(bytes, lineEnd(bytes, at + 1) + 1)));
}

function reportBroken(text: string, unit: "line" | "document", reading: ChunkReader): void {
  reading.problem("broken", whyBroken(text, unit, reading.line), PIECE_OF_SPAN.test(text));
}

/** A writer that has not seen another's torn line appends its own record to it. */
function readSwallowedRecord(line: string, reading: ChunkReader): void {
  if (!line.startsWith("{") || line.includes("\r")) return;
  // A link starts as a record does, so there may be several places to try.
  for (let at = 0, tries = 0; tries < MAX_RECORD_STARTS; tries++) {
    at = line.indexOf(RECORD_START, at + 1);
    if (at < 0) return;
    const value = parse(line.slice(at), reading);
    if (!isObject(value) || value.status_message === undefined) continue;
    readValue(value, reading);
    return;
  }
}

interface Document {
  end: number;
  text: string;
  value: unknown;
  /** Whether the lines belong together, which they may even if they do not parse. */
  isOne: boolean;
}

/** Finds the value that a line opens. It usually ends at the first bracket in the first column, and other text may follow. */
function findDocument(bytes: Buffer, start: number, reading: ChunkReader): Document {
  const upTo = (end: number): Document => {
    const text = bytes.toString("utf8", start, end);
    const value = parse(text.trim(), reading);
    return { end, text, value, isOne: value !== UNPARSED || INDENTED.test(text) };
  };
  const opened = lineEnd(bytes, start);
  const closed = valueEnd(bytes, opened, CLOSING_BRACKETS);
  if (closed === opened) return { end: closed, text: "", value: UNPARSED, isOne: false };
  const usual = upTo(closed);
  if (usual.value !== UNPARSED) return usual;
  const longest = upTo(valueEnd(bytes, closed, []));
  return longest.value === UNPARSED && usual.isOne ? usual : longest;
}

/** The end of the last line before the next value, or of the first line that starts with one of `closers`. */
function valueEnd(bytes: Buffer, from: number, closers: number[]): number {
  let end = from;
  for (let closed = false; !closed && end < bytes.length && !startsValue(bytes, end + 1); ) {
    closed = closers.includes(bytes[end + 1] ?? 0);
    end = lineEnd(bytes, end + 1);
  }
  return end;
}

/** Gives the number of its lines. */
function readDocument(bytes: Buffer, { text, value }: Document, reading: ChunkReader): number {
  const { lines, spanLines } = locateSpans(text, reading.line);
  if (value === UNPARSED) reportBroken(text.trim(), "document", reading);
  else if (checkUtf8(bytes, reading)) {
    reading.begin(reading.line, spanLines.length > 1 ? spanLines : undefined);
    readValue(value, reading);
  }
  return lines;
}

/** Finds the line of each span's id. Links have ids too, but deeper in. */
function locateSpans(text: string, firstLine: number): { lines: number; spanLines: number[] } {
  let spanLines: number[] = [];
  let leastIndent = Number.POSITIVE_INFINITY;
  let lines = 0;
  for (let start = 0; start >= 0; lines++) {
    const end = text.indexOf("\n", start);
    const indent = SPAN_ID_FIELD.exec(text.slice(start, end < 0 ? undefined : end))?.[1]?.length ?? 0;
    if (indent > 0 && indent < leastIndent) [spanLines, leastIndent] = [[], indent];
    if (indent === leastIndent) spanLines.push(firstLine + lines);
    start = end < 0 ? end : end + 1;
  }
  return { lines, spanLines };
}

function parse(text: string, reading: ChunkReader): unknown {
  // Far cheaper than the exception, for the files that have a million such lines.
  if (!text.endsWith("}") && !text.endsWith("]")) return UNPARSED;
  return parseIfJson(text, reading.exact) ?? UNPARSED;
}

function checkUtf8(bytes: Buffer, reading: ChunkReader): boolean {
  if (isUtf8(bytes)) return true;
  reading.problem(
    "broken",
    "the text is not UTF-8; save the file as UTF-8",
    PIECE_OF_SPAN.test(bytes.toString("latin1")),
  );
  return false;
}
