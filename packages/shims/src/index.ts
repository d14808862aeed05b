export { ShimLogExporter } from "./exporters/logs.js";
export { ShimMetricExporter } from "./exporters/metrics.js";
export { ShimExporter } from "./exporters/spans.js";
export type { ShimOptions as ShimExporterOptions } from "./options.js";
