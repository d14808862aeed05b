export { errorType, isAbort } from "./failure.js";
export { knownOptions, type OptionNames } from "./options.js";
export * from "./public.js";
export { attempt, logFault, warnOnce } from "./report.js";
export { shared } from "./shared.js";
export { runIn } from "./span.js";
export { type LogEvent, TELEMETRY_OPTIONS } from "./telemetry.js";
