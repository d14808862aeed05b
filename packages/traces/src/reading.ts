import { memoize } from "#common";
import { ATTR_AG2_SPAN_TYPE } from "#conventions/constants";
import { type Conventions, compileRole, createSpanMatcher, HUB_ROLES, type Role, type SpanType } from "#model";
import type { Attributes, SpanRecord } from "#records";
import { type ConverterOptions, createConverter, createDetector } from "#shims/core";

/** One span, understood. */
export interface Reading {
  /** As it stands in the file. */
  record: SpanRecord;
  /** Its attributes in the newest version. */
  attributes: Attributes;
  type: SpanType | undefined;
  role: Role;
  /** It is a turn, and its library is known to report running totals on those. */
  mayBeRunningTotal?: boolean;
}

const NO_ATTRIBUTES: Attributes = {};

export interface ReaderOptions extends ConverterOptions {
  /** Leaves a hub's own spans unconverted: no version has changed the keys that the named dimensions read on them. */
  skipHubSpans?: boolean;
}

export function createReader(conventions: Conventions, options: ReaderOptions): (record: SpanRecord) => Reading {
  const detect = createDetector(conventions);
  const convert = createConverter(conventions, options);
  const findType = createSpanMatcher(conventions.model);
  const findRole = memoize(compileRole);
  const scopes = conventions.registries.flatMap(({ dialects }) => dialects.flatMap((one) => one.runningTotals ?? []));
  const keepsRunningTotals = memoize((scope: string) => scopes.some((start) => scope.startsWith(start)));
  const readAs = (record: SpanRecord, newest: SpanRecord): Reading => {
    const type = findType(newest);
    const role = findRole(type)(newest);
    const mayBeRunningTotal = role === "turn" && keepsRunningTotals(record.scope?.name ?? "");
    return { record, attributes: newest.attributes, type, role, mayBeRunningTotal };
  };
  return (record) => {
    const asWritten = options.skipHubSpans && ATTR_AG2_SPAN_TYPE in record.attributes && readAs(record, record);
    if (asWritten && HUB_ROLES.includes(asWritten.role)) return asWritten;
    const source = detect(record);
    const newest = source ? convert(record, source) : record;
    return asWritten && newest === record ? asWritten : readAs(record, newest);
  };
}

/** Stands in for the reading of a span that no report covers. */
export function unread(record: SpanRecord): Reading {
  return { record, attributes: NO_ATTRIBUTES, type: undefined, role: "other" };
}

export function asText(value: unknown): string | undefined {
  if (value === undefined || value === null) return undefined;
  return typeof value === "object" ? JSON.stringify(value) : String(value);
}
