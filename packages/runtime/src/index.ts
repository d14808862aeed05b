export { defineSpan } from "./builder.js";
export { ag2TokenTotals, mcpCallerErrors, messageFinishReasons } from "./converters.js";
export { withAttributes } from "./custom.js";
export type { EventDefinition, Field, MetricDefinition, Profile, SpanDefinition, Versioned } from "./definitions.js";
export { defineEvent, defineSpanEvents, type EventRecorder } from "./event.js";
export { errorType, type FailOptions, isAbort } from "./failure.js";
export { defineLinks } from "./links.js";
export { withoutMedia } from "./media.js";
export { defineMetric, type MetricRecorder } from "./metric.js";
export { fixedName } from "./names.js";
export { knownOptions, type OptionNames } from "./options.js";
export { attempt, warnOnce } from "./report.js";
export { shared } from "./shared.js";
export {
  type CaptureMode,
  type ContentHook,
  createTelemetry,
  TELEMETRY_OPTIONS,
  type Telemetry,
  type TelemetryOptions,
} from "./telemetry.js";
export type {
  LinkTo,
  LinkToAny,
  NoFields,
  SpanBuilder,
  SpanOfType,
  SpanOptions,
  SpanShape,
  TypedSpan,
} from "./types.js";
export { asNumber, asTemplate, asText } from "./writers.js";
