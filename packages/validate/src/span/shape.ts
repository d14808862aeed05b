import type { Oddity, Place } from "#records";
import { microsOf, SPAN_KINDS, type SpanLink, type SpanRecord, STATUS_CODES } from "#records/core";
import { CLOCK_GRAIN } from "#traces";
import type { RuleCode } from "../catalogue/index.js";
import { either, type Fault, type OnFault, quote } from "../findings.js";

/** What a reader learnt about a record on the way. */
export type ReadFacts = Pick<Place, "format" | "oddities" | "start" | "end" | "soundIds">;

const EARLIEST = Date.UTC(2000, 0) * 1000;
const LATEST = Date.UTC(new Date().getUTCFullYear() + 10, 0) * 1000;
const NONZERO_HEX = /^0*[1-9a-f][0-9a-f]*$/i;
const ZEROS = /^0+$/;
const TRACE_STATE_MEMBER = /^(?:[a-z0-9][\w*/@-]{0,255}=[ -+\--<>-~]{1,256})?$/;

const ODDITY_RULES: Record<Oddity["code"], RuleCode | undefined> = {
  "missing-field": "invalid-record",
  malformed: "invalid-record",
  // One fault for the span, not one for each id.
  "base64-id": undefined,
  "snake-case": "snake-case-field",
  "repeated-key": "duplicate-key",
  // A fault only where an int is declared.
  "whole-double": undefined,
};

const BASE64_IDS: Fault = {
  code: "base64-id",
  message: "The ids are in base64, which is not OTLP: it has them in hex.",
};

/** OTLP's own rules, which hold for every library's spans. */
export function checkShape(record: SpanRecord, facts: ReadFacts, onFault: OnFault): void {
  const { oddities } = facts;
  const report = oddities.length === 0 ? onFault : reportOddities(oddities, onFault);
  if (!facts.soundIds) checkIds(record, report);
  if (record.name.trim() === "") report(fault("empty-name", "name", "The span has no name."));
  if (!SPAN_KINDS.includes(record.kind)) report(unknownWord("kind", SPAN_KINDS));
  if (!STATUS_CODES.includes(record.status)) report(unknownWord("status", STATUS_CODES));
  if (record.attributes[""] !== undefined) report(fault("empty-name", "attributes", "An attribute has an empty key."));
  if (record.trace_state) checkTraceState(record.trace_state, report);
  if (record.dropped_attributes_count) report(dropped("attributes"));
  if (record.resource_dropped_attributes_count) report(dropped("attributes of the resource"));
  if (record.dropped_events_count) report(dropped("events"));
  if (record.dropped_links_count) report(dropped("links"));
  for (const link of record.links) if (link.dropped_attributes_count) report(dropped("attributes of a link"));
  checkTimes(record, facts, report);
}

/** Gives a reporter that is silent about the fields that the reader had to fill in. */
export function reportOddities(oddities: readonly Oddity[], onFault: OnFault): OnFault {
  const filledIn = new Set<string | undefined>();
  if (oddities.some(({ code }) => code === "base64-id")) onFault(BASE64_IDS);
  for (const { code, field, message } of oddities) {
    const rule = ODDITY_RULES[code];
    const about = field.replace(/\[\d+\]/g, "[]");
    if (rule) onFault(fault(rule, about, sentence(message.replace(field, () => quote(about)))));
    if (rule === "invalid-record") filledIn.add(about);
  }
  return (found) => {
    if (!filledIn.has(found.about)) onFault(found);
  };
}

function checkIds(record: SpanRecord, report: OnFault): void {
  checkId(record.trace_id, 32, "trace_id", report);
  checkId(record.span_id, 16, "span_id", report);
  if (record.parent_span_id !== null) checkId(record.parent_span_id, 16, "parent_span_id", report);
  for (const link of record.links) {
    // OpenTelemetry keeps a link to an invalid context for the sake of its attributes or its trace state.
    if (pointsNowhere(link) && (link.trace_state || Object.keys(link.attributes).length > 0)) continue;
    checkId(link.trace_id, 32, "links[].trace_id", report);
    checkId(link.span_id, 16, "links[].span_id", report);
  }
}

export function checkId(id: string, digits: number, field: string, report: OnFault): void {
  if (isSound(id, digits)) return;
  const flaw = id.length === digits && ZEROS.test(id) ? "is all zeros" : `is not ${digits} hex digits`;
  report(fault("invalid-id", field, `${quote(field)} ${flaw}.`));
}

export function pointsNowhere({ trace_id, span_id }: SpanLink): boolean {
  return ZEROS.test(span_id) || ZEROS.test(trace_id);
}

export function hasSoundIds({ trace_id, span_id }: SpanLink): boolean {
  return isSound(trace_id, 32) && isSound(span_id, 16);
}

const isSound = (id: string, digits: number) => id.length === digits && NONZERO_HEX.test(id);

function checkTraceState(state: string, report: OnFault): void {
  if (state.split(",").every((member) => TRACE_STATE_MEMBER.test(member.trim()))) return;
  report(fault("invalid-trace-state", "trace_state", "The trace state is not a list of key=value pairs."));
}

function checkTimes(record: SpanRecord, facts: ReadFacts, report: OnFault): void {
  const start = validTime(facts.start, "start", report);
  const end = validTime(facts.end, "end", report);
  if (end < start) report(fault("end-before-start", "end", "The span ends before it starts."));
  else if (start < EARLIEST) report(fault("implausible-time", "start", "The span starts before the year 2000."));
  else if (end > LATEST) report(fault("implausible-time", "end", "The span ends many years from now."));

  for (const event of record.events) {
    const at = validTime(microsOf(event.at), "events[].at", report);
    if (start <= end && (at < start - CLOCK_GRAIN || at > end + CLOCK_GRAIN)) {
      const when = at < start ? "before its span starts" : "after its span ends";
      report(fault("event-outside-span", "events[].at", `An event is dated ${when}.`));
    }
    if (event.name === "") report(fault("empty-name", "events[].name", "An event has no name."));
    if (event.dropped_attributes_count) report(dropped("attributes of an event"));
  }
}

/** NaN, which fails every comparison, for a time that has been reported. */
function validTime(time: number, field: string, report: OnFault): number {
  if (time > 0) return time;
  const flaw = time === 0 ? "is zero" : "is not a time since 1970 with a time zone";
  report(fault("invalid-time", field, `${quote(field)} ${flaw}.`));
  return Number.NaN;
}

const fault = (code: RuleCode, about: string, message: string): Fault => ({ code, message, about });
const dropped = (what: string) => fault("dropped-data", what, `The SDK's limits dropped ${what}.`);
const unknownWord = (field: string, words: readonly string[]) =>
  fault("invalid-record", field, `${quote(field)} is not ${either(words)}.`);

export function sentence(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1) + (text.endsWith(".") ? "" : ".");
}
