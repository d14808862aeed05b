export { HubTelemetry, type HubTelemetryOptions } from "./hub-telemetry.js";
export type * from "./payloads.js";
export type { Subscriber } from "./recorder.js";
export { stampReply } from "./replies.js";
export { hubResource } from "./resource.js";
