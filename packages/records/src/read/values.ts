import { isConsoleSpan, readConsole } from "./console.js";
import { isJaegerTrace, readJaegerTrace } from "./jaeger.js";
import { isObject, type JsonObject } from "./json.js";
import { isMirrorRecord, readMirror } from "./mirror.js";
import { readOtlp, readRequest, readSnakeCaseOtlp } from "./otlp.js";
import { describeType, type Reading } from "./reading.js";

/** Reads one parsed line or document, in whichever format its fields show it to be. */
export function readValue(value: unknown, reading: Reading): void {
  if (Array.isArray(value)) for (const item of value) readItem(item, reading);
  else readItem(value, reading);
}

function readItem(value: unknown, reading: Reading): void {
  if (!isObject(value)) reading.problem("not-a-span", `this is ${describeType(value)}, not a span`);
  else if (value.resourceSpans !== undefined) readRequest(value, "otlp", reading);
  else if (isMirrorRecord(value) && value.severity_number === undefined) readMirror(value, reading);
  else if (isConsoleSpan(value)) readConsole(value, reading);
  else readWrapped(value, reading);
  reading.end();
}

/** The answers of back ends' query APIs, and what only looks like a span file. */
function readWrapped(value: JsonObject, reading: Reading): void {
  const { result, trace, batches, data } = value;
  const signal = otherSignalIn(value);
  if (isObject(result) && result.resourceSpans !== undefined) readRequest(result, "jaeger-v3", reading);
  else if (isObject(trace) && trace.resourceSpans !== undefined) readRequest(trace, "otlp", reading);
  else if (Array.isArray(batches)) readOtlp(batches, "otlp", reading);
  else if (value.resource_spans !== undefined) readSnakeCaseOtlp(value, reading);
  else if (isJaegerTrace(value)) readJaegerTrace(value, reading);
  else if (Array.isArray(data) && data.every((item) => isObject(item) && isJaegerTrace(item))) {
    for (const item of data) readJaegerTrace(item, reading);
  } else if (signal) reportOtherSignal(signal, reading);
  // An export request with no spans is written as an empty object.
  else if (Object.keys(value).length > 0) {
    reading.problem("not-a-span", "this is JSON, but not a span in any known format");
  }
}

function otherSignalIn(value: JsonObject): string | undefined {
  if (value.resourceMetrics || value.resource_metrics) return "metrics";
  if (value.resourceLogs || value.resource_logs || value.severity_number !== undefined) return "logs";
  return value.resourceProfiles ? "profiles" : undefined;
}

export function reportOtherSignal(signal: string, reading: Reading): void {
  reading.problem("other-signal", `this holds OpenTelemetry ${signal}, not spans`);
}
