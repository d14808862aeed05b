export { ShimExporter, type ShimExporterOptions } from "./exporter.js";
