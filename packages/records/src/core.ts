// What production code may load: nothing here needs a `node:` module.
export { parseJson } from "./read/json.js";
export { MAX_DEPTH } from "./read/limits.js";
export * from "./record.js";
export { fromSdkSpan, originOf, REMOTE, REMOTENESS_KNOWN, type SdkSpan } from "./sdk.js";
export * from "./signals.js";
export { hrTimeOf, microsOf, nanosOf, normalizeTimestamp, timestampFromHrTime, timestampFromNanos } from "./time.js";
export { toMirrorLine } from "./write/mirror.js";
export { toOtlpLine } from "./write/otlp.js";
export { toPythonJson } from "./write/python-json.js";
