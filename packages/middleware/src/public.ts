export type * from "./index.js";
export { activeOperation, TelemetryMiddleware } from "./index.js";
