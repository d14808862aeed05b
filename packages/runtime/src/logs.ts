import * as api from "@opentelemetry/api";
import { type Layout, SCOPE_NAME } from "./layout.js";
import type { LogEvent, LoggerProvider } from "./telemetry.js";

type LogsGlobal = Record<symbol, ((version: number) => LoggerProvider) | undefined>;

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
  const logger = provider?.getLogger(SCOPE_NAME, undefined, { schemaUrl });
  for (const record of telemetry.reshapeLog?.(event) ?? [event]) logger?.emit(record as never);
}
