export { keyNames, STAMP } from "#model";
export {
  type ContentFilter,
  type ContentOptions,
  type ContentPlace,
  createContentFilter,
  parseKeepText,
} from "./content.js";
export { shownKey } from "./content-names.js";
export { type Converter, type ConverterOptions, createConverter } from "./convert.js";
export { createDetector, type Detector } from "./detect.js";
export type { Observer, Outcome } from "./draft.js";
export type { Source } from "./evidence.js";
export { arrayKeys, withoutIndexes } from "./key-names.js";
