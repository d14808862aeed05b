import * as api from "@opentelemetry/api";
import { STAMP } from "#model";
import { fromSdkSpan, hrTimeOf, type SdkSpan, type SpanRecord } from "#records/core";
import { createConverter } from "../convert.js";
import { createDestinations } from "../destination.js";
import { createDetector } from "../detect.js";
import { Shim } from "./shim.js";

/** API 1.10 brought both the logs API and structured attributes, and its SDK's exporters send them. */
const SDK_HOLDS_STRUCTURES = "logs" in api;

/** Hands another exporter any library's spans in one version. The spans that other exporters see are not changed. */
export class ShimExporter<Span extends SdkSpan, Result> extends Shim<Span[], Result> {
  readonly #detect = createDetector(this.conventions, this.settings.from);
  readonly #convert = createConverter(this.conventions, { ...this.settings, structured: SDK_HOLDS_STRUCTURES });
  readonly #destinationOf = createDestinations(this.conventions, this.settings.to);

  protected shim(spans: Span[]): Span[] {
    return this.each(spans, "a span", (span) => this.#shim(span));
  }

  #shim(span: Span): Span {
    const original = fromSdkSpan(span);
    const source = this.#detect(original);
    let record = original;
    let schemaUrl: string | undefined;
    if (source && !source.unreadable) {
      const destination = this.#destinationOf(source);
      record = this.#convert(original, source);
      schemaUrl = destination.schemaUrl(record);
      const { stamp } = destination;
      if (record.attributes[STAMP] !== stamp)
        record = { ...record, attributes: { ...record.attributes, [STAMP]: stamp } };
    }
    record = this.content?.strip(record, this.warn) ?? record;
    const scope = this.scopeWith(span.instrumentationScope, schemaUrl);
    if (record === original && scope === span.instrumentationScope) return span;
    const resource =
      record.resource === original.resource ? span.resource : this.resourceWith(span.resource, record.resource);
    return { ...withRecord(span, record, original), instrumentationScope: scope, resource };
  }
}

/** A copy of the span with the record's values. It is a plain object, as some exporters copy spans field by field. */
function withRecord<Span extends SdkSpan>(span: Span, record: SpanRecord, original: SpanRecord): Span {
  const { duration, ended } = span as Span & { duration?: unknown; ended?: boolean };
  const { status, status_message: message } = record;
  const parent = span.parentSpanContext;
  const stateChanged = record.trace_state !== original.trace_state;
  const events = record.events.map(({ name, at, attributes, dropped_attributes_count = 0 }) => ({
    name,
    time: hrTimeOf(at) ?? span.endTime,
    attributes,
    droppedAttributesCount: dropped_attributes_count,
  }));
  const copy: Omit<SdkSpan, "resource" | "instrumentationScope"> = {
    name: record.name,
    kind: record.kind === "UNSPECIFIED" ? span.kind : api.SpanKind[record.kind],
    spanContext: () => withTraceState(span.spanContext(), record.trace_state),
    // A span takes its parent's state, so what was removed from the one must go from the other.
    parentSpanContext: parent && stateChanged ? withTraceState(parent, record.trace_state) : parent,
    startTime: span.startTime,
    endTime: span.endTime,
    status: { code: api.SpanStatusCode[status], ...(message !== null && { message }) },
    attributes: record.attributes,
    events: record.events === original.events ? span.events : events,
    links: span.links.map((link, index) => ({
      ...link,
      context: withTraceState(link.context, record.links[index]?.trace_state),
      attributes: link.attributes && record.links[index]?.attributes,
    })),
    droppedAttributesCount: span.droppedAttributesCount,
    droppedEventsCount: span.droppedEventsCount,
    droppedLinksCount: span.droppedLinksCount,
  };
  return { ...copy, duration, ended } as unknown as Span;
}

function withTraceState(context: ReturnType<SdkSpan["spanContext"]>, state: string | undefined): typeof context {
  if ((context.traceState?.serialize() || undefined) === state) return context;
  return { ...context, traceState: state === undefined ? undefined : api.createTraceState(state) };
}
