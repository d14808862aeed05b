export { finishReason, providerName } from "#model";
export { type Message, type Part, toMessages, toOpenAIMessages, toParts, toToolDefinitions } from "#providers";
export * from "./core.js";
export { ShimExporter, type ShimExporterOptions } from "./exporter.js";
