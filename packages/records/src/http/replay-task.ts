import { ChunkReader } from "../read/reading.js";
import { readText } from "../read/text.js";
import type { Place, Problem } from "../read/types.js";
import { SPAN_KINDS, type SpanLink, type SpanRecord, STATUS_CODES } from "../record.js";
import { defineTask, type Task } from "../scan/task.js";
import { type AnyRecord, type Exemplar, type LogRecord, type SignalName, signalOf } from "../signals.js";
import { nanosOf } from "../time.js";
import { dropUnknownFields } from "../unknown-fields.js";
import { OtlpRequest } from "../write/otlp.js";

export interface ReplaySetup {
  batchSize: number;
  serviceName: string;
  signals: SignalName[];
}

export interface Batch {
  signal: SignalName;
  json: string;
  records: number;
}

export interface Batches {
  /** In the order of the input. */
  requests: Batch[];
  unsendable: Pick<Problem, "line" | "message">[];
}

/** Turns records into export requests. */
export const task: Task<ReplaySetup, Batches> = defineTask(import.meta.url, ({ batchSize, serviceName, signals }) => {
  // Back ends list traces by service, and Python AG2's mirror names none.
  const resource = { "service.name": serviceName };
  return () => {
    const requests: OtlpRequest[] = [];
    const unsendable: Batches["unsendable"] = [];
    const add = (record: AnyRecord, { line, oddities }: Place, invalid: string | undefined) => {
      const signal = signalOf(record);
      if (!signals.includes(signal)) return;
      const message = invalid ?? oddities.find(({ code }) => code === "malformed")?.message;
      if (message) return void unsendable.push({ line, message });
      record.resource ??= resource;
      const last = requests.at(-1);
      if (last?.signal !== signal || last.isFull(batchSize)) requests.push(new OtlpRequest(signal));
      requests.at(-1)?.add(record);
    };
    return {
      record(span, place) {
        dropUnknownFields(span);
        add(span, place, whyUnsendable(span));
      },
      log(log, place) {
        const hasTimes = [log.at, log.observed_at].every((time) => time === "" || nanosOf(time));
        add(log, place, hasTimes ? checkActiveSpans([log]) : INVALID_TIME);
      },
      point: (point, place) => add(point, place, checkActiveSpans(point.exemplars)),
      finish: () => ({ requests: requests.map(batchOf), unsendable }),
    };
  };
});

const batchOf = (request: OtlpRequest): Batch => ({
  signal: request.signal,
  json: request.toString(),
  records: request.records,
});

export function withoutFirst(count: number, { signal, json }: Batch): Batch {
  const rest = new OtlpRequest(signal);
  let seen = 0;
  const keep = (record: AnyRecord) => seen++ >= count && rest.add(record);
  readText(Buffer.from(json), 1, new ChunkReader(0, { record: keep, log: keep, point: keep }, { exact: true }));
  return batchOf(rest);
}

const SPAN_ID = /^[\da-f]{16}$/;
const TRACE_ID = /^[\da-f]{32}$/;

const INVALID_ID = "an id is not valid";
const INVALID_TIME = "a time is not valid";

/** One record that OTLP cannot carry would make the back end refuse its whole batch. */
function whyUnsendable(record: SpanRecord): string | undefined {
  const hasIds = (owner: SpanRecord | SpanLink) => TRACE_ID.test(owner.trace_id) && SPAN_ID.test(owner.span_id);
  const parent = record.parent_span_id;
  if (!hasIds(record) || !record.links.every(hasIds) || (parent && !SPAN_ID.test(parent))) return INVALID_ID;
  if (![record.start, record.end, ...record.events.map(({ at }) => at)].every(nanosOf)) return INVALID_TIME;
  if (!SPAN_KINDS.includes(record.kind)) return "the kind is not valid";
  return STATUS_CODES.includes(record.status) ? undefined : "the status is not valid";
}

function checkActiveSpans(owners: (LogRecord | Exemplar)[]): string | undefined {
  const fits = (id: string | null, pattern: RegExp) => id === null || pattern.test(id);
  return owners.every(({ trace_id, span_id }) => fits(trace_id, TRACE_ID) && fits(span_id, SPAN_ID))
    ? undefined
    : INVALID_ID;
}
