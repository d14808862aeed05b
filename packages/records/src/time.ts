import type { Timestamp } from "./record.js";

/** Seconds and nanoseconds since the epoch, as in the OpenTelemetry API. */
export type HrTime = [seconds: number, nanos: number];

const [ZERO, DASH, COLON, POINT, T, Z] = [0x30, 0x2d, 0x3a, 0x2e, 0x54, 0x5a];
const NOT_DIGITS = -1e8;
const SECONDS_PER_DAY = 86_400;
const DATE_LENGTH = "2027-01-02".length;
const SECONDS_LENGTH = "2027-01-02T13:11:37".length;
const WITH_ZONE = /^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d:\d\d)(?:[.,](\d{1,9})\d*)? ?(?:Z|UTC|([+-])(\d\d):?([0-5]\d)?)$/i;
const NANOS_PER_DIGIT = [1e9, 1e8, 1e7, 1e6, 1e5, 1e4, 1e3, 100, 10, 1];

const digitAt = (text: string, at: number): number => text.charCodeAt(at) - ZERO;

/** Two digits, or a large negative number, which spoils any sum that it is in. */
function pairAt(text: string, at: number): number {
  const tens = digitAt(text, at);
  const units = digitAt(text, at + 1);
  return tens >>> 0 < 10 && units >>> 0 < 10 ? tens * 10 + units : NOT_DIGITS;
}

// Neighbouring spans share their date, so the last conversion each way is kept.
let lastDate = -1;
let lastMidnight = Number.NaN;
let lastDay = Number.NaN;

const spelling = (fraction: string) => Array.from(`0000-00-00T00:00:00${fraction}Z`, (letter) => letter.charCodeAt(0));
const SPELLINGS = [spelling(""), spelling(".000000"), spelling(".000000000")] as const;
const [IN_SECONDS, IN_MICROS, IN_NANOS] = SPELLINGS;

/** Whether the text has the length and the separators of a timestamp. */
function hasOutline(text: string): boolean {
  const last = text.length - 1;
  const hasFraction =
    last > SECONDS_LENGTH + 1 && last <= SECONDS_LENGTH + 10 && text.charCodeAt(SECONDS_LENGTH) === POINT;
  return (hasFraction || last === SECONDS_LENGTH) && text.charCodeAt(DATE_LENGTH) === T && text.charCodeAt(last) === Z;
}

/** The whole seconds, or NaN. Every span has two times, and this is twice as fast as a regular expression. */
function secondsOf(time: Timestamp): number {
  if (!hasOutline(time) || time.charCodeAt(4) !== DASH || time.charCodeAt(7) !== DASH) return Number.NaN;
  if (time.charCodeAt(13) !== COLON || time.charCodeAt(16) !== COLON) return Number.NaN;
  const day = pairAt(time, 8);
  const date = pairAt(time, 0) * 1e6 + pairAt(time, 2) * 1e4 + pairAt(time, 5) * 100 + day;
  const hour = pairAt(time, 11);
  const minute = pairAt(time, 14);
  const second = pairAt(time, 17);
  if (date < 0 || hour >>> 0 > 23 || minute >>> 0 > 59 || second >>> 0 > 59) return Number.NaN;
  if (date !== lastDate) {
    const midnight = new Date(time.slice(0, DATE_LENGTH));
    lastDate = date;
    // `Date` rolls 30 February over into March.
    lastMidnight = midnight.getUTCDate() === day ? midnight.getTime() / 1000 : Number.NaN;
  }
  return lastMidnight + hour * 3600 + minute * 60 + second;
}

function fractionInNanos(time: Timestamp): number {
  const digits = Math.max(time.length - SECONDS_LENGTH - 2, 0);
  let fraction = 0;
  for (let at = SECONDS_LENGTH + 1; at < time.length - 1; at++) {
    const digit = digitAt(time, at);
    if (digit >>> 0 > 9) return Number.NaN;
    fraction = (fraction * 10 + digit) | 0;
  }
  return fraction * (NANOS_PER_DIGIT[digits] ?? 0);
}

/** Built from character codes, since a concatenated string would have to be flattened before it is read. */
function timestampOf(seconds: number, nanos: number): Timestamp {
  const day = Math.floor(seconds / SECONDS_PER_DAY);
  if (day !== lastDay) {
    const date = new Date(day * SECONDS_PER_DAY * 1000).toJSON() ?? "0000-00-00";
    for (const codes of SPELLINGS) for (let at = 0; at < DATE_LENGTH; at++) codes[at] = date.charCodeAt(at);
    lastDay = day;
  }
  const wholeMicros = nanos % 1000 === 0;
  const codes = nanos === 0 ? IN_SECONDS : wholeMicros ? IN_MICROS : IN_NANOS;
  const ofDay = (seconds - day * SECONDS_PER_DAY) | 0;
  writeDigits(codes, 11, 13, (ofDay / 3600) | 0);
  writeDigits(codes, 14, 16, ((ofDay / 60) | 0) % 60);
  writeDigits(codes, 17, 19, ofDay % 60);
  writeDigits(codes, SECONDS_LENGTH + 1, codes.length - 1, wholeMicros ? nanos / 1000 : nanos);
  return String.fromCharCode.apply(null, codes);
}

function writeDigits(codes: number[], from: number, to: number, value: number): void {
  for (let at = to - 1, rest = value | 0; at >= from; at--, rest = (rest / 10) | 0) codes[at] = ZERO + (rest % 10);
}

/** Microseconds since the epoch, with a fraction. NaN for what is not a real time. */
export function microsOf(time: Timestamp): number {
  return secondsOf(time) * 1e6 + fractionInNanos(time) / 1000;
}

/** Reads any spelling that `normalizeTimestamp` knows. */
export function hrTimeOf(text: string): HrTime | undefined {
  const time = normalizeTimestamp(text);
  return Number.isNaN(microsOf(time)) ? undefined : [secondsOf(time), fractionInNanos(time)];
}

/** The digits of OTLP's nanoseconds since the epoch. */
export function nanosOf(time: Timestamp): string | undefined {
  const seconds = secondsOf(time);
  const nanos = fractionInNanos(time);
  if (!(seconds >= 0 && nanos >= 0)) return undefined;
  return seconds === 0 ? String(nanos) : seconds + time.slice(SECONDS_LENGTH + 1, -1).padEnd(9, "0");
}

/** Like Python, this writes no fraction for a whole second and six digits for whole microseconds. */
export function timestampFromHrTime([seconds, nanos]: HrTime): Timestamp {
  const wholeNanos = Math.round(nanos);
  const carry = Math.floor(wholeNanos / 1e9);
  return timestampOf(seconds + carry, wholeNanos - carry * 1e9);
}

/** Text that is not an unsigned 64-bit count comes back as it is. */
export function timestampFromNanos(digits: string): Timestamp {
  if (digits.length === 0 || digits.length > 20) return digits;
  const split = digits.length - 9;
  let seconds = 0;
  let nanos = 0;
  for (let at = 0; at < digits.length; at++) {
    const digit = digitAt(digits, at);
    if (digit < 0 || digit > 9) return digits;
    if (at < split) seconds = seconds * 10 + digit;
    else nanos = nanos * 10 + digit;
  }
  return timestampOf(seconds, nanos);
}

/** Rewrites an ISO 8601 time with a zone in UTC. Other text comes back as it is, since a time without a zone is ambiguous. */
export function normalizeTimestamp(text: string): Timestamp {
  if (hasOutline(text)) return text;
  const match = WITH_ZONE.exec(text);
  if (!match) return text;
  const [, date, clock, fraction = "", sign = "+", hours = 0, minutes = 0] = match;
  const offset = (sign === "-" ? -60 : 60) * (Number(hours) * 60 + Number(minutes));
  const seconds = secondsOf(`${date}T${clock}Z`) - offset;
  return Number.isNaN(seconds) ? text : timestampFromHrTime([seconds, Number(fraction.padEnd(9, "0"))]);
}
