import { UserError } from "#common";
import type { TraceSpan } from "#traces";
import { type ColumnSpec, MATCHES } from "./dimensions.js";

/** All that are given must hold for one span. */
export interface Filters {
  /** Each `KEY=VALUE`. */
  where?: string[];
  errors?: boolean;
  /** Trace ids, or their first digits. */
  trace?: string[];
  /** A time such as `2027-01-02T13:00Z`, or an age such as `15m`. */
  since?: string;
}

export interface ParsedFilters {
  columns: ColumnSpec[];
  traces?: string[];
  onlyByTrace: boolean;
  /** Tests a span whose first labels are those of `columns`. */
  test(span: TraceSpan, labels: TraceSpan["labels"]): boolean;
}

export function parseFilters({ where = [], errors, trace = [], since }: Filters): ParsedFilters {
  const traces = trace.length > 0 ? trace.map(parseTraceId) : undefined;
  const columns = [...where.map(parseWhere), ...(traces ? [{ dimension: "trace", startsWith: traces }] : [])];
  const sinceMicros = since === undefined ? undefined : parseSince(since) * 1000;
  return {
    columns,
    traces,
    onlyByTrace: where.length === 0 && !errors && since === undefined,
    test: ({ failed, start }, labels) =>
      (failed || !errors) &&
      (sinceMicros === undefined || start >= sinceMicros) &&
      columns.every((_, column) => labels[column] === MATCHES),
  };
}

function parseWhere(clause: string): ColumnSpec {
  const at = clause.indexOf("=");
  if (at < 1) throw new UserError(`--where takes KEY=VALUE, such as agent=bob, not "${clause}".`);
  return { dimension: clause.slice(0, at).trim(), equals: clause.slice(at + 1) };
}

function parseTraceId(text: string): string {
  const id = text.trim().toLowerCase().replace(/^0x/, "");
  if (/^[0-9a-f]{1,32}$/.test(id)) return id;
  throw new UserError(`--trace takes a trace id or its first hex digits, not "${text}".`);
}

const MILLISECONDS: Record<string, number> = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000, w: 604_800_000 };
const AGE = /^(\d+(?:\.\d+)?)([smhdw])$/;
const TIME = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(Z|[+-]\d\d:?\d\d)?)?$/i;

/** In milliseconds since the epoch. A time without a zone is UTC, as the times in span files are. */
function parseSince(text: string): number {
  const [, amount, unit] = AGE.exec(text.trim()) ?? [];
  if (unit) return Date.now() - Number(amount) * (MILLISECONDS[unit] as number);
  const [, date, time = "00:00", zone = "Z"] = TIME.exec(text.trim()) ?? [];
  const milliseconds = date ? Date.parse(`${date}T${time}${zone}`) : Number.NaN;
  // `Date.parse` would take 31 February for a day in March.
  if (!Number.isNaN(milliseconds) && new Date(date as string).toISOString().startsWith(date as string))
    return milliseconds;
  throw new UserError(`--since takes a time such as 2027-01-02T13:00Z or an age such as 15m, 2h or 1d, not "${text}".`);
}
