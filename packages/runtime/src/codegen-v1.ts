// All that generated code imports. Users check that code in, so nothing here may change in a way that would break it:
// such a change needs a `codegen-v2` beside this file.
export { defineSpan, type SpanBuilder, withProfile } from "./builder.js";
export * from "./converters.js";
export type {
  Converter,
  EventDefinition,
  Field,
  MetricDefinition,
  Profile,
  SpanDefinition,
  Versioned,
  Writable,
} from "./definitions.js";
export { defineEvent, type EventRecorder } from "./event.js";
export { extendConventions } from "./extend.js";
export { defineMetric, type MetricRecorder } from "./metric.js";
export type { LinkTo, LinkToAny, NoFields, TypedSpan } from "./typed-span.js";
