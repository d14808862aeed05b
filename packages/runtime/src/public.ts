export type { SpanBuilder } from "./builder.js";
export { withoutMedia } from "./media.js";
export { withAttributes } from "./span.js";
export {
  type CaptureMode,
  type ContentHook,
  createTelemetry,
  type Telemetry,
  type TelemetryOptions,
} from "./telemetry.js";
export type { FailOptions, SpanOfType, SpanOptions, SpanShape, TypedSpan } from "./typed-span.js";
