// Compiled and never run: SDK 3's providers, processors and exporters fit our types.
import { logs } from "@opentelemetry/api";
import { LoggerProvider } from "@opentelemetry/sdk-logs";
import { MeterProvider } from "@opentelemetry/sdk-metrics";
import { InMemorySpanExporter, SimpleSpanProcessor, TracerProvider } from "@opentelemetry/sdk-trace";
import { chat } from "spanwright/conventions";
import { FileStore, MirrorProcessor } from "spanwright/mirror";
import { createTelemetry } from "spanwright/runtime";
import { ShimExporter } from "spanwright/shims";
import { assertConforms } from "spanwright/validate";

const exporter = new InMemorySpanExporter();
const spanProcessors = [
  new SimpleSpanProcessor({ exporter: new ShimExporter(exporter, { to: "1.41" }) }),
  new MirrorProcessor(new FileStore("store")),
];
const t = createTelemetry({
  tracerProvider: new TracerProvider({ spanProcessors }),
  meterProvider: new MeterProvider(),
  loggerProvider: new LoggerProvider(),
});
createTelemetry({ loggerProvider: logs });
chat.run(t, { providerName: "openai" }, (span) => span.otel.setAttribute("nested", { a: 1 }));
assertConforms(exporter.getFinishedSpans());
