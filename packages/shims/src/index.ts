export * from "./core.js";
export { ShimExporter, type ShimExporterOptions } from "./exporter.js";
export * from "./messages/index.js";
