import { decodeIds, ID_WORDS } from "../ids/keys.js";
import { type Attributes, type SpanRecord, WholeDouble } from "../record.js";
import type { DataPoint, LogRecord } from "../signals.js";
import { microsOf } from "../time.js";
import { isObject, type JsonObject } from "./json.js";
import { checkDepth } from "./limits.js";
import type { Format, Oddity, Place, Problem, ReadOptions, RecordSink } from "./types.js";

const NONE: readonly never[] = [];

/**
 * The state of reading one chunk, which every format's reader shares. Its methods take a field's value from a file and
 * give one of the right type, noting an oddity for the next record when they cannot.
 */
export class ChunkReader {
  readonly exact: boolean;
  readonly arrayKeys: readonly string[];
  readonly problems: Problem[] = [];
  /** Those of the problems that show a piece of a span. The others may be a program's own output. */
  readonly damage: Problem[] = [];
  /** The ids of the record that is being emitted, for the index. */
  readonly ids: Int32Array = new Int32Array(ID_WORDS);
  readonly #sink: RecordSink;
  readonly #place: Place;
  #oddities: readonly Oddity[] = NONE;
  #unkept: readonly string[] = NONE;
  #spanLines: readonly number[] = NONE;
  #spansInBatch = 0;

  constructor(file: number, sink: RecordSink, { exact = false, arrayKeys = NONE }: ReadOptions) {
    this.exact = exact;
    this.arrayKeys = arrayKeys;
    this.#sink = sink;
    this.#place = {
      file,
      format: "mirror",
      line: 0,
      batch: 0,
      oddities: NONE,
      unkept: NONE,
      start: Number.NaN,
      end: Number.NaN,
      soundIds: false,
    };
  }

  get line(): number {
    return this.#place.batch;
  }

  /** Starts a line or document. `spanLines` are the lines of its spans, in order, when it has several lines. */
  begin(line: number, spanLines: readonly number[] = NONE): void {
    this.#place.batch = line;
    this.#spanLines = spanLines;
    this.#spansInBatch = 0;
  }

  emit(record: SpanRecord, format: Format): void {
    const place = this.#placeOf(format, microsOf(record.start), microsOf(record.end));
    if (this.#spanLines.length > 0) place.line = this.#spanLines[this.#spansInBatch++] ?? place.batch;
    place.soundIds = decodeIds(record, this.ids) || decodeIds(withLowerCaseIds(record), this.ids);
    this.#sink.record(record, place);
  }

  emitLog(record: LogRecord, format: Format): void {
    const time = microsOf(record.at || record.observed_at);
    this.#sink.log?.(record, this.#placeOf(format, time, time));
  }

  emitPoint(record: DataPoint, format: Format): void {
    this.#sink.point?.(record, this.#placeOf(format, Number.NaN, Number.NaN));
  }

  /** Whether the sink wants a signal other than traces. If not, that is noted. */
  takes(signal: string): boolean {
    if ((signal === "logs" && this.#sink.log) || (signal === "metrics" && this.#sink.point)) return true;
    this.problem("other-signal", `this holds OpenTelemetry ${signal}, not spans`);
    return false;
  }

  /** Hands what was noted to the next record. */
  #placeOf(format: Format, start: number, end: number): Place {
    const place = this.#place;
    place.format = format;
    place.line = place.batch;
    place.oddities = this.#oddities;
    place.unkept = this.#unkept;
    place.start = start;
    place.end = end;
    this.#oddities = NONE;
    this.#unkept = NONE;
    return place;
  }

  /** Ends a line or document. What was malformed outside any span still has to be told. */
  end(): void {
    if (this.#oddities === NONE) return;
    const lost = this.#oddities.find(({ code }) => code === "malformed");
    if (lost) this.problem("not-a-span", lost.message, true);
    this.#oddities = NONE;
  }

  problem(code: Problem["code"], message: string, showsSpan = false): void {
    const problem = { code, line: this.line, message };
    this.problems.push(problem);
    if (showsSpan) this.damage.push(problem);
  }

  note(code: Oddity["code"], field: string, message: string): void {
    if (this.#oddities === NONE) this.#oddities = [];
    (this.#oddities as Oddity[]).push({ code, field, message });
  }

  /** Notes, for the next record, the fields of a part that are not among the `known` ones. */
  passOver(source: JsonObject, part: string, known: readonly string[]): void {
    for (const field in source) {
      if (known.includes(field)) continue;
      if (this.#unkept === NONE) this.#unkept = [];
      (this.#unkept as string[]).push(`${part}.${field}`);
    }
  }

  malformed(field: string, expected: string, value: unknown): void {
    this.note("malformed", field, `${field} is ${describeType(value)}, not ${expected}`);
  }

  missing(field: string): void {
    this.note("missing-field", field, `${field} is missing`);
  }

  /** An absent value is empty, here and in `object`, `objects` and `attributes`. */
  text(value: unknown, field: string): string {
    if (typeof value === "string") return value;
    if (value != null) this.malformed(field, "a string", value);
    return "";
  }

  requiredText(value: unknown, field: string): string {
    if (value == null) this.missing(field);
    return this.text(value, field);
  }

  /** A count or a set of flags, as a number or in digits. Zero is as good as absent. */
  count(value: unknown, field: string): number | undefined {
    if (value == null) return undefined;
    const count = value instanceof WholeDouble ? value.value : typeof value === "string" ? Number(value) : value;
    if (typeof count === "number" && Number.isSafeInteger(count) && count >= 0) return count || undefined;
    this.malformed(field, "a count", value);
    return undefined;
  }

  object(value: unknown, field: string): JsonObject {
    if (isObject(value)) return value;
    if (value != null) this.malformed(field, "an object", value);
    return {};
  }

  objects(value: unknown, field: string): readonly JsonObject[] {
    if (!Array.isArray(value)) {
      if (value != null) this.malformed(field, "an array", value);
      return NONE;
    }
    if (value.every(isObject)) return value;
    const stray = value.findIndex((item) => !isObject(item));
    this.malformed(`${field}[${stray}]`, "an object", value[stray]);
    return value.filter(isObject);
  }

  /** Attributes that are written as a plain JSON object. */
  attributes(value: unknown, field: string): Attributes {
    const attributes = this.object(value, field);
    for (const key in attributes) {
      const item = attributes[key];
      if (typeof item === "object" && item !== null) checkDepth(item);
    }
    return attributes as Attributes;
  }

  /** An id of `digits` hex digits. One that is not stays as it is, for a validator to judge. */
  id(value: unknown, field: string, digits: 16 | 32): string {
    const id = this.requiredText(value, field);
    if (id.length === digits) return id;
    if (id.length === digits + 2 && /^0x/i.test(id)) return id.slice(2);
    if (!BASE64_IDS[digits].test(id)) return id;
    this.note("base64-id", field, `${field} is in base64, where OTLP has hex`);
    return Buffer.from(id, "base64").toString("hex");
  }

  parentId(value: unknown, field: string): string | null {
    return value == null || value === "" ? null : this.id(value, field, 16) || null;
  }

  /** An enum by number or by name, with or without a prefix such as `SPAN_KIND_`. An unknown one stays as it is. */
  member<Name extends string>(value: unknown, field: string, names: readonly Name[]): Name {
    if (typeof value === "number") return names[value] ?? (String(value) as Name);
    if (names.includes(value as Name)) return value as Name;
    const text = value instanceof WholeDouble ? String(value.value) : this.text(value, field);
    const name = text
      .toUpperCase()
      .replace(/^(SPAN_?KIND|STATUS_?CODE|SEVERITY_NUMBER|AGGREGATION_TEMPORALITY)[_.]/, "");
    return names.find((known) => known === name) ?? names[Number(text)] ?? (text as Name);
  }
}

function withLowerCaseIds(record: SpanRecord): SpanRecord {
  for (const owner of [record, ...record.links]) {
    owner.trace_id = owner.trace_id.toLowerCase();
    owner.span_id = owner.span_id.toLowerCase();
  }
  record.parent_span_id &&= record.parent_span_id.toLowerCase();
  return record;
}

const BASE64_IDS = { 16: /^[\w+/-]{11}=$/, 32: /^[\w+/-]{22}==$/ };

export function describeType(value: unknown): string {
  if (value == null) return "null";
  if (Array.isArray(value)) return "an array";
  if (typeof value === "bigint" || value instanceof WholeDouble) return "a number";
  return typeof value === "object" ? "an object" : `a ${typeof value}`;
}
