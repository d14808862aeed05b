import * as api from "@opentelemetry/api";
import { type Layout, SCOPE_NAME } from "./layout.js";
import type { LoggerProvider } from "./telemetry.js";

type LogsGlobal = Record<symbol, ((version: number) => LoggerProvider) | undefined>;

interface LogEvent {
  eventName: string;
  severityNumber?: number;
  attributes: object;
  context?: api.Context;
}

/** Present from API 1.10 on, which also allows structured attributes on spans. */
export function logsApi(): LoggerProvider | undefined {
  return Reflect.get(api, "logs");
}

export function emitLog({ telemetry, schemaUrl }: Layout, event: LogEvent): void {
  // `@opentelemetry/api-logs` keeps its global provider behind a getter that takes that package's major version.
  const provider: LoggerProvider | undefined =
    telemetry.options.loggerProvider ??
    (globalThis as LogsGlobal)[Symbol.for("io.opentelemetry.js.api.logs")]?.(1) ??
    logsApi();
  provider?.getLogger(SCOPE_NAME, undefined, { schemaUrl }).emit(event as never);
}
