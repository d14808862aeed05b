import { isConsoleSpan, readConsole } from "./console.js";
import { isJaegerTrace, readJaegerTrace } from "./jaeger.js";
import { isObject, type JsonObject } from "./json.js";
import { isMirrorRecord, readMirror } from "./mirror.js";
import { readSpans } from "./otlp.js";
import { describeType, type Reading } from "./reading.js";
import { isRequest, readRequest, readSnakeCaseRequest } from "./request.js";

/** Reads one parsed line or document, in whichever format its fields show it to be. */
export function readValue(value: unknown, reading: Reading): void {
  if (Array.isArray(value)) for (const item of value) readItem(item, reading);
  else readItem(value, reading);
}

function readItem(value: unknown, reading: Reading): void {
  if (!isObject(value)) reading.problem("not-a-span", `this is ${describeType(value)}, not a span`);
  else if (isRequest(value)) readRequest(value, "otlp", reading);
  else if (isMirrorRecord(value) && value.severity_number === undefined) readMirror(value, reading);
  else if (isConsoleSpan(value)) readConsole(value, reading);
  else readWrapped(value, reading);
  reading.end();
}

/** The answers of back ends' query APIs, and what only looks like a span file. */
function readWrapped(value: JsonObject, reading: Reading): void {
  const { result, trace, batches, data } = value;
  if (isObject(result) && result.resourceSpans !== undefined) readRequest(result, "jaeger-v3", reading);
  else if (isObject(trace) && trace.resourceSpans !== undefined) readRequest(trace, "otlp", reading);
  else if (Array.isArray(batches)) readSpans(batches, "otlp", reading);
  else if (value.resource_spans ?? value.resource_metrics ?? value.resource_logs) readSnakeCaseRequest(value, reading);
  else if (isJaegerTrace(value)) readJaegerTrace(value, reading);
  else if (Array.isArray(data) && data.every((item) => isObject(item) && isJaegerTrace(item))) {
    for (const item of data) readJaegerTrace(item, reading);
  } else if (value.resourceProfiles) reading.takes("profiles");
  else if (value.severity_number !== undefined) {
    reading.problem("not-a-span", "this is a log record from a console exporter; use `spanwright record`");
  }
  // An export request with no spans is written as an empty object.
  else if (Object.keys(value).length > 0) {
    reading.problem("not-a-span", "this is JSON, but not a span in any known format");
  }
}
