import type { Timestamp } from "./record.js";

/** Seconds and nanoseconds since the epoch, as in the OpenTelemetry API. */
export type HrTime = [seconds: number, nanos: number];

const ZERO = 0x30;
const SECONDS_PER_DAY = 86_400;
const DATE_LENGTH = "2027-01-02".length;
const SECONDS_LENGTH = "2027-01-02T13:11:37".length;
const CANONICAL = /^\d{4}-\d\d-\d\dT(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.\d{1,9})?Z$/;
const WITH_ZONE = /^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d:\d\d)(?:[.,](\d{1,9})\d*)? ?(?:Z|UTC|([+-])(\d\d):?([0-5]\d)?)$/i;
const NANOS_PER_DIGIT = [1e9, 1e8, 1e7, 1e6, 1e5, 1e4, 1e3, 100, 10, 1];

const digitAt = (text: string, at: number): number => text.charCodeAt(at) - ZERO;
const pairAt = (text: string, at: number): number => digitAt(text, at) * 10 + digitAt(text, at + 1);

// Neighbouring spans share their date, so the last conversion each way is kept.
let lastDate = -1;
let lastMidnight = Number.NaN;
let lastDay = Number.NaN;

const spelling = (fraction: string) => Array.from(`0000-00-00T00:00:00${fraction}Z`, (letter) => letter.charCodeAt(0));
const SPELLINGS = [spelling(""), spelling(".000000"), spelling(".000000000")] as const;
const [IN_SECONDS, IN_MICROS, IN_NANOS] = SPELLINGS;

function secondsOf(time: Timestamp): number {
  if (!CANONICAL.test(time)) return Number.NaN;
  const day = pairAt(time, 8);
  const date = pairAt(time, 0) * 1e6 + pairAt(time, 2) * 1e4 + pairAt(time, 5) * 100 + day;
  if (date !== lastDate) {
    const midnight = new Date(time.slice(0, DATE_LENGTH));
    lastDate = date;
    // `Date` rolls 30 February over into March.
    lastMidnight = midnight.getUTCDate() === day ? midnight.getTime() / 1000 : Number.NaN;
  }
  return lastMidnight + pairAt(time, 11) * 3600 + pairAt(time, 14) * 60 + pairAt(time, 17);
}

function fractionInNanos(time: Timestamp): number {
  let fraction = 0;
  let digits = 0;
  for (let at = SECONDS_LENGTH + 1; at < time.length - 1; at++, digits++) fraction = fraction * 10 + digitAt(time, at);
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
  const seconds = secondsOf(time);
  return Number.isNaN(seconds) ? seconds : seconds * 1e6 + fractionInNanos(time) / 1000;
}

/** Reads any spelling that `normalizeTimestamp` knows. */
export function hrTimeOf(text: string): HrTime | undefined {
  const time = normalizeTimestamp(text);
  const seconds = secondsOf(time);
  return Number.isNaN(seconds) ? undefined : [seconds, fractionInNanos(time)];
}

/** The digits of OTLP's nanoseconds since the epoch. */
export function nanosOf(time: Timestamp): string | undefined {
  const seconds = secondsOf(time);
  if (!(seconds >= 0)) return undefined;
  if (seconds === 0) return String(fractionInNanos(time));
  return seconds + time.slice(SECONDS_LENGTH + 1, -1).padEnd(9, "0");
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
  const last = text.length - 1;
  const usual = last === SECONDS_LENGTH || (last <= SECONDS_LENGTH + 10 && text[SECONDS_LENGTH] === ".");
  if (usual && text[DATE_LENGTH] === "T" && text[last] === "Z") return text;
  const match = WITH_ZONE.exec(text);
  if (!match) return text;
  const [, date, clock, fraction = "", sign = "+", hours = 0, minutes = 0] = match;
  const offset = (sign === "-" ? -60 : 60) * (Number(hours) * 60 + Number(minutes));
  const seconds = secondsOf(`${date}T${clock}Z`) - offset;
  return Number.isNaN(seconds) ? text : timestampFromHrTime([seconds, Number(fraction.padEnd(9, "0"))]);
}
