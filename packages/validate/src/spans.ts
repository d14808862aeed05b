import { refuseUnknownOptions, UserError } from "#common";
import { conventions as builtIn } from "#conventions/data";
import { indexRecords } from "#records";
import { fromSdkSpan, microsOf, type SdkSpan, type SpanRecord } from "#records/core";
import { readBaseline } from "./baseline.js";
import { Checker } from "./checker.js";
import { CHECK_OPTIONS, type CheckOptions } from "./options.js";
import type { Report } from "./report.js";
import { formatText } from "./reports/text.js";
import { type SpansRead, Validation } from "./run.js";

/** The SDK's finished spans, or records. */
export type Spans = readonly (SdkSpan | SpanRecord)[];

/** Checks spans in memory. Throws a `UserError` if there are none, since that would pass anything. */
export function validateSpans(spans: Spans, options: CheckOptions = {}): Report {
  refuseUnknownOptions(options, CHECK_OPTIONS);
  const records = toRecords(spans);
  const run = new Validation(options.conventions ?? builtIn, options);
  const checker = new Checker(run.setup);
  for (const record of records) {
    const times = { start: microsOf(record.start), end: microsOf(record.end) };
    checker.record(record, { format: "otlp", oddities: [], soundIds: false, ...times });
  }
  run.addChunk(checker.finish(), 0);
  const inputs: SpansRead = {
    index: indexRecords(records),
    files: [],
    skipped: [],
    logRecords: 0,
    dataPoints: 0,
    locate: ({ row, spanId }) => ({ spanId, spanName: records[row]?.name }),
  };
  run.finish(inputs);
  const baseline = options.baseline === undefined ? undefined : readBaseline(options.baseline);
  // Metrics and logs cannot be among these, so they are not missed.
  return run.report(inputs, baseline?.metrics ? { ...baseline, metrics: {}, events: {} } : baseline);
}

function toRecords(spans: Spans): SpanRecord[] {
  if (!Array.isArray(spans)) throw new UserError("Pass a list of spans, such as exporter.getFinishedSpans().");
  if (spans.length === 0) {
    throw new UserError(
      "There are no spans to check. Is the tracer provider set up, and were the spans ended and flushed?",
    );
  }
  return spans.map((span, position) => {
    if (typeof span?.spanContext === "function") return fromSdkSpan(span);
    if (typeof span?.span_id === "string") return withoutUnsetKeys(span);
    throw new UserError(`Item ${position + 1} is neither a finished span nor a span record.`);
  });
}

/** Spans with the same keys are classified alike, so a key without a value must not count as one. */
function withoutUnsetKeys(record: SpanRecord): SpanRecord {
  const set = Object.entries(record.attributes).filter(([, value]) => value !== undefined);
  return { ...record, attributes: Object.fromEntries(set) };
}

export class ConformanceError extends Error {
  override name = "ConformanceError";
  readonly report: Report;

  constructor(report: Report) {
    super(`The spans do not conform.\n\n${formatText(report)}`);
    this.report = report;
  }
}

/** Throws a `ConformanceError` that lists the findings, if `validate` would fail these spans. */
export function assertConforms(spans: Spans, options?: CheckOptions): void {
  const report = validateSpans(spans, options);
  if (!report.passed) throw new ConformanceError(report);
}

/** The matcher, for `expect.extend` in vitest or Jest. */
export function toConform(spans: Spans, options?: CheckOptions): { pass: boolean; message(): string } {
  const report = validateSpans(spans, options);
  return {
    pass: report.passed,
    message: () => `Expected the spans ${report.passed ? "not " : ""}to conform.\n\n${formatText(report)}`,
  };
}
