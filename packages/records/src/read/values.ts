import { hasOtherStatus, isConsoleSpan, readConsole } from "./console.js";
import { isJaegerTrace, readJaegerTrace } from "./jaeger.js";
import { isObject, type JsonObject, parseIfJson } from "./json.js";
import { isLookAlike, isMirrorRecord, readMirror } from "./mirror.js";
import { readSpans } from "./otlp.js";
import { type ChunkReader, describeType } from "./reading.js";
import { isRequest, readRequest, readSnakeCaseRequest } from "./request.js";

type Reader = (value: JsonObject, reading: ChunkReader) => void;

const LOOK_ALIKE = "this has a span's id, but its other fields are those of no known format; export OTLP instead";
const CONSOLE_LOG = "this is a log record from a console exporter; use `spanwright record`";
const SPANS_AS_TEXT = /^\s*\{.*"(?:resource(?:Spans|Metrics|Logs)|span_id)"/s;

/** Reads one parsed line or document, in whichever format its fields show it to be. */
export function readValue(value: unknown, reading: ChunkReader): void {
  if (Array.isArray(value)) for (const item of value) readItem(item, reading);
  else readItem(value, reading);
}

function readItem(value: unknown, reading: ChunkReader): void {
  if (isObject(value)) (readerOf(value) ?? readWrapper)(value, reading);
  else reading.problem("not-a-span", `this is ${describeType(value)}, not a span`);
  reading.end();
}

function readerOf(value: JsonObject): Reader | undefined {
  if (isRequest(value)) return readOtlp;
  if (value.severity_number !== undefined) return (_, reading) => reading.problem("not-a-span", CONSOLE_LOG);
  if (isConsoleSpan(value)) return hasOtherStatus(value) ? refuseLookAlike : readConsole;
  if (isMirrorRecord(value)) return isLookAlike(value) ? refuseLookAlike : readMirror;
  if (Array.isArray(value.batches)) return ({ batches }, reading) => readSpans(batches, "tempo", reading);
  if (value.resource_spans ?? value.resource_metrics ?? value.resource_logs) return readSnakeCaseRequest;
  if (value.resourceProfiles) return (_, reading) => reading.takes("profiles");
  return isJaegerTrace(value) ? readJaegerTrace : undefined;
}

const readOtlp: Reader = (request, reading) => readRequest(request, "otlp", reading);
const refuseLookAlike: Reader = (_, reading) => reading.problem("not-a-span", LOOK_ALIKE, true);

/** Back ends' query APIs, queues and log shippers put spans one key down: as they are, in a list, or as text. */
function readWrapper(wrapper: JsonObject, reading: ChunkReader): void {
  const { result, data } = wrapper;
  if (isObject(result) && result.resourceSpans !== undefined) {
    readRequest(result, "jaeger-v3", reading);
    return;
  }
  const lists = Object.entries(wrapper).map(([key, member]) => ({ key, items: [unquoted(member, reading)].flat() }));
  const holders = lists.filter(({ items }) => items.some((item) => isObject(item) && readerOf(item)));
  const wrapped = holders.flatMap(({ items }) => items);
  // The rest of Jaeger's answer only counts what is in it.
  const isWorthKeeping = wrapped.length > 0 && wrapper.errors === undefined;
  if (isWorthKeeping)
    reading.passOver(
      wrapper,
      "wrapper",
      holders.map(({ key }) => key),
    );
  for (const item of wrapped) {
    const read = isObject(item) && readerOf(item);
    if (read) read(item, reading);
    else reading.problem("not-a-span", "a list of spans also holds something else", true);
  }
  // An export request with no spans is written as an empty object, and Jaeger's answer with none has an empty list.
  const isEmpty = lists.length === 0 || (Array.isArray(data) && data.length === 0);
  if (wrapped.length === 0 && !isEmpty)
    reading.problem("not-a-span", "this is JSON, but not a span in any known format");
}

function unquoted(member: unknown, reading: ChunkReader): unknown {
  return (typeof member === "string" && SPANS_AS_TEXT.test(member) && parseIfJson(member, reading.exact)) || member;
}
