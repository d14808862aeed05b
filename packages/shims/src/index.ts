export { finishReason, providerName } from "#model";
export { type Message, type Part, toMessages, toOpenAIMessages, toParts, toToolDefinitions } from "#providers";
export * from "./core.js";
export { ShimLogExporter } from "./exporters/logs.js";
export { ShimMetricExporter } from "./exporters/metrics.js";
export type { ShimExporterOptions } from "./exporters/shim.js";
export { ShimExporter } from "./exporters/spans.js";
