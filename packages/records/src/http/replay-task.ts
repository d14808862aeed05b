import type { Place, Problem } from "../read/types.js";
import { SPAN_KINDS, type SpanLink, type SpanRecord, STATUS_CODES } from "../record.js";
import { defineTask, type Task } from "../scan/task.js";
import { nanosOf } from "../time.js";
import { dropUnknownFields } from "../unknown-fields.js";
import { OtlpRequest } from "../write/otlp.js";

export interface ReplaySetup {
  batchSize: number;
  serviceName: string;
}

export interface Batches {
  requests: { json: string; spans: number }[];
  unsendable: Pick<Problem, "line" | "message">[];
}

/** Turns records into export requests. */
export const task: Task<ReplaySetup, Batches> = defineTask(import.meta.url, ({ batchSize, serviceName }) => {
  // Back ends list traces by service, and Python AG2's mirror names none.
  const resource = { "service.name": serviceName };
  return () => {
    const batches: Batches = { requests: [], unsendable: [] };
    let request = new OtlpRequest();
    const endRequest = () => {
      if (request.records > 0) batches.requests.push({ json: request.toString(), spans: request.records });
      request = new OtlpRequest();
    };
    return {
      record(record, place) {
        const fault = whyUnsendable(record, place);
        if (fault) return void batches.unsendable.push({ line: place.line, message: fault });
        dropUnknownFields(record);
        record.resource ??= resource;
        request.add(record);
        if (request.isFull(batchSize)) endRequest();
      },
      finish() {
        endRequest();
        return batches;
      },
    };
  };
});

const SPAN_ID = /^[\da-f]{16}$/;
const TRACE_ID = /^[\da-f]{32}$/;

/** One span that OTLP cannot carry would make the back end refuse its whole batch. */
function whyUnsendable(record: SpanRecord, { oddities }: Place): string | undefined {
  const hasIds = (owner: SpanRecord | SpanLink) => TRACE_ID.test(owner.trace_id) && SPAN_ID.test(owner.span_id);
  const parent = record.parent_span_id;
  if (!hasIds(record) || !record.links.every(hasIds) || (parent && !SPAN_ID.test(parent))) return "an id is not valid";
  const times = [record.start, record.end, ...record.events.map(({ at }) => at)];
  if (!times.every(nanosOf)) return "a time is not valid";
  if (!SPAN_KINDS.includes(record.kind)) return "the kind is not valid";
  if (!STATUS_CODES.includes(record.status)) return "the status is not valid";
  return oddities.find(({ code }) => code === "malformed")?.message;
}
