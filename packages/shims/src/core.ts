export { ContentFilter, parseKeepText } from "./content.js";
export type { ContentPlace } from "./content-attributes.js";
export { shownKey } from "./content-names.js";
export { type Converter, type ConverterOptions, createConverter } from "./convert.js";
export { createDetector, type Detector } from "./detect.js";
export type { DetectedVersions } from "./evidence.js";
export { arrayKeys, withoutIndexes } from "./key-names.js";
