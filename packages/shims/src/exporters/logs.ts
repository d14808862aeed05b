import { type Attributes, type AttributeValue, type LogRecord, originOf } from "#records/core";
import { createLogConverter } from "../signals.js";
import { type SdkResource, type SdkScope, Shim } from "./shim.js";

/** The SDK's `ReadableLogRecord`. */
export interface SdkLog {
  readonly hrTime: unknown;
  readonly hrTimeObserved: unknown;
  readonly spanContext?: unknown;
  readonly severityText?: string;
  readonly severityNumber?: number;
  readonly body?: unknown;
  readonly eventName?: string;
  readonly resource: SdkResource;
  readonly instrumentationScope: SdkScope;
  readonly attributes: object;
  readonly droppedAttributesCount: number;
}

/** Hands another exporter any library's log events in one version. */
export class ShimLogExporter<Log extends SdkLog, Result> extends Shim<Log[], Result> {
  readonly #convert = createLogConverter<LogRecord>(this.conventions, { ...this.settings, structured: true });

  protected shim(logs: Log[]): Log[] {
    return this.each(logs, "a log record", (log) => this.#shim(log));
  }

  #shim(log: Log): Log {
    const original: LogRecord = {
      name: log.eventName ?? "",
      attributes: log.attributes as Attributes,
      body: (log.body ?? null) as AttributeValue,
      severity_text: log.severityText,
      at: "",
      observed_at: "",
      trace_id: null,
      span_id: null,
      ...originOf(log.resource, log.instrumentationScope),
    };
    const converted = this.#convert(original);
    const record = this.content?.stripLog(converted, this.warn) ?? converted;
    const scope = this.scopeWith(log.instrumentationScope, record.scope?.schema_url);
    if (record === original && scope === log.instrumentationScope) return log;
    // The SDK's own record keeps some of these behind getters, which a spread would miss.
    const { hrTime, hrTimeObserved, spanContext, severityNumber, droppedAttributesCount } = log;
    const copy: SdkLog = {
      ...{ hrTime, hrTimeObserved, spanContext, severityNumber, droppedAttributesCount },
      eventName: record.name || undefined,
      severityText: record.severity_text,
      attributes: record.attributes,
      body: record.body ?? undefined,
      resource: record.resource === original.resource ? log.resource : this.resourceWith(log.resource, record.resource),
      instrumentationScope: scope,
    };
    return copy as Log;
  }
}
