import { OTLPTraceExporter } from "@opentelemetry/exporter-trace-otlp-proto";
import { NodeSDK, resources, tracing } from "@opentelemetry/sdk-node";
import { MirrorProcessor } from "spanwright/mirror";

/** Starts the SDK for one process. Spans go to the store, and also to a back end if the environment names one. */
export function startSdk(serviceName, store, resourceAttributes = {}) {
  const spanProcessors = [new MirrorProcessor(store)];
  if (process.env.OTEL_EXPORTER_OTLP_ENDPOINT || process.env.OTEL_EXPORTER_OTLP_TRACES_ENDPOINT) {
    spanProcessors.push(new tracing.BatchSpanProcessor(new OTLPTraceExporter()));
  }
  const sdk = new NodeSDK({
    serviceName,
    resource: resources.resourceFromAttributes(resourceAttributes),
    autoDetectResources: false,
    spanProcessors,
    // Left out, these two would export to localhost:4318.
    metricReaders: [],
    logRecordProcessors: [],
  });
  sdk.start();
  return sdk;
}
