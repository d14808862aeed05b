import { OTLPTraceExporter } from "@opentelemetry/exporter-trace-otlp-proto";
import { resourceFromAttributes } from "@opentelemetry/resources";
import { NodeSDK } from "@opentelemetry/sdk-node";
import { BatchSpanProcessor } from "@opentelemetry/sdk-trace-base";
import { MirrorProcessor } from "spanwright/mirror";

/** Starts the SDK for one process. Spans go to the store, and also to a back end if the environment names one. */
export function startSdk(serviceName, store, resourceAttributes = {}) {
  const spanProcessors = [new MirrorProcessor(store)];
  if (process.env.OTEL_EXPORTER_OTLP_ENDPOINT || process.env.OTEL_EXPORTER_OTLP_TRACES_ENDPOINT) {
    spanProcessors.push(new BatchSpanProcessor(new OTLPTraceExporter()));
  }
  const sdk = new NodeSDK({
    serviceName,
    resource: resourceFromAttributes(resourceAttributes),
    autoDetectResources: false,
    spanProcessors,
    // Left out, these two would export to localhost:4318.
    metricReaders: [],
    logRecordProcessors: [],
  });
  sdk.start();
  return sdk;
}
