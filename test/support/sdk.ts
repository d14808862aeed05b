import { context } from "@opentelemetry/api";
import { AsyncLocalStorageContextManager } from "@opentelemetry/context-async-hooks";
import { InMemoryLogRecordExporter, LoggerProvider, SimpleLogRecordProcessor } from "@opentelemetry/sdk-logs";
import { MeterProvider, MetricReader } from "@opentelemetry/sdk-metrics";
import { BasicTracerProvider } from "@opentelemetry/sdk-trace-base";
import { onTestFinished } from "vitest";

class OnDemandReader extends MetricReader {
  async onForceFlush() {}
  async onShutdown() {}
}

/** The real SDK, kept in memory for the length of one test. Other options go to the tracer provider. */
export function startSdk({ contextManager = true, spanProcessors = [], ...options } = {}) {
  const open = new Set();
  const ended = [];
  const collector = {
    onStart: (span) => open.add(span),
    onEnd(span) {
      open.delete(span);
      ended.push(span);
    },
    async forceFlush() {},
    async shutdown() {},
  };
  const logExporter = new InMemoryLogRecordExporter();
  const metricReader = new OnDemandReader();
  if (contextManager) context.setGlobalContextManager(new AsyncLocalStorageContextManager().enable());
  onTestFinished(() => context.disable());

  return {
    providers: {
      tracerProvider: new BasicTracerProvider({ ...options, spanProcessors: [collector, ...spanProcessors] }),
      meterProvider: new MeterProvider({ readers: [metricReader] }),
      loggerProvider: new LoggerProvider({ processors: [new SimpleLogRecordProcessor({ exporter: logExporter })] }),
    },
    /** In the order in which they ended. */
    spans: () => [...ended],
    /** The one ended span with this name. */
    span(name) {
      const found = ended.filter((span) => span.name === name);
      if (found.length !== 1) throw new Error(`${found.length} spans "${name}" among: ${ended.map((s) => s.name)}`);
      return found[0];
    },
    open: () => [...open],
    logs: () => logExporter.getFinishedLogRecords(),
    /** By name. */
    async metrics() {
      const { resourceMetrics } = await metricReader.collect();
      const metrics = resourceMetrics.scopeMetrics.flatMap(({ scope, metrics }) =>
        metrics.map((m) => ({ ...m, scope })),
      );
      return Object.fromEntries(metrics.map((metric) => [metric.descriptor.name, metric]));
    },
  };
}
