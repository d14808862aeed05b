import type { Context } from "@opentelemetry/api";
import { api } from "./api.js";
import { type Plan, SCOPE_NAME } from "./plan.js";

/** The part of OpenTelemetry's logs API that is used here. Its records' types differ from release to release. */
export interface LoggerProvider {
  getLogger(name: string, version?: string, options?: { schemaUrl?: string }): { emit(record: never): void };
}

type LogsGlobal = Record<symbol, ((version: number) => LoggerProvider) | undefined>;

interface LogEvent {
  eventName: string;
  severityNumber?: number;
  attributes: object;
  context?: Context;
}

/** Present from API 1.10 on, which also allows structured attributes on spans. */
export function logsApi(): LoggerProvider | undefined {
  return Reflect.get(api, "logs");
}

export function emitLog({ telemetry, schemaUrl }: Plan, event: LogEvent): void {
  // `@opentelemetry/api-logs` keeps its global provider behind a getter that takes that package's major version.
  const provider: LoggerProvider | undefined =
    telemetry.options.loggerProvider ??
    (globalThis as LogsGlobal)[Symbol.for("io.opentelemetry.js.api.logs")]?.(1) ??
    logsApi();
  provider?.getLogger(SCOPE_NAME, undefined, { schemaUrl }).emit(event as never);
}
