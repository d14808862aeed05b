import type { Timestamp } from "./record.js";

/** Seconds and nanoseconds since the epoch, as in the OpenTelemetry API. */
export type HrTime = [seconds: number, nanos: number];

const SECONDS_LENGTH = "2027-01-02T13:11:37".length;
const CANONICAL = /^\d{4}-\d\d-\d\dT(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.\d{1,9})?Z$/;
const WITH_ZONE = /^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d:\d\d)(?:[.,](\d{1,9})\d*)? ?(?:Z|UTC|([+-])(\d\d):?([0-5]\d)?)$/i;
const NANOS_PER_DIGIT = [1e9, 1e8, 1e7, 1e6, 1e5, 1e4, 1e3, 100, 10, 1];

const digitAt = (text: string, at: number): number => text.charCodeAt(at) - 48;
const pairAt = (text: string, at: number): number => digitAt(text, at) * 10 + digitAt(text, at + 1);

// Neighbouring spans share their date, and mostly their second, so the last conversion each way is kept.
let lastDate = -1;
let lastMidnight = Number.NaN;
let lastSeconds = Number.NaN;
let lastSecondsText = "";

function secondsOf(time: Timestamp): number {
  if (!CANONICAL.test(time)) return Number.NaN;
  const day = pairAt(time, 8);
  const date = pairAt(time, 0) * 1e6 + pairAt(time, 2) * 1e4 + pairAt(time, 5) * 100 + day;
  if (date !== lastDate) {
    const midnight = new Date(time.slice(0, 10));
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

function secondsText(seconds: number): string {
  if (seconds !== lastSeconds) {
    lastSeconds = seconds;
    lastSecondsText = new Date(seconds * 1000).toJSON()?.slice(0, SECONDS_LENGTH) ?? "";
  }
  return lastSecondsText;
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
  const fraction = wholeNanos - carry * 1e9;
  const whole = secondsText(seconds + carry);
  if (fraction === 0) return `${whole}Z`;
  return `${whole}.${String(fraction % 1000 === 0 ? 1e6 + fraction / 1000 : 1e9 + fraction).slice(1)}Z`;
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
  if (nanos === 0 || split < 0) return timestampFromHrTime([seconds, nanos]);
  return `${secondsText(seconds)}.${digits.slice(split, nanos % 1000 === 0 ? -3 : undefined)}Z`;
}

/** Rewrites an ISO 8601 time with a zone in UTC. Other text comes back as it is, since a time without a zone is ambiguous. */
export function normalizeTimestamp(text: string): Timestamp {
  const last = text.length - 1;
  const usual = last === SECONDS_LENGTH || (last <= SECONDS_LENGTH + 10 && text[SECONDS_LENGTH] === ".");
  if (usual && text[10] === "T" && text[last] === "Z") return text;
  const match = WITH_ZONE.exec(text);
  if (!match) return text;
  const [, date, clock, fraction = "", sign = "+", hours = 0, minutes = 0] = match;
  const offset = (sign === "-" ? -60 : 60) * (Number(hours) * 60 + Number(minutes));
  const seconds = secondsOf(`${date}T${clock}Z`) - offset;
  return Number.isNaN(seconds) ? text : timestampFromHrTime([seconds, Number(fraction.padEnd(9, "0"))]);
}
