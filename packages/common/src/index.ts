export * from "./collections.js";
export * from "./errors.js";
export * from "./hints.js";
export { lazy, memoize, perShared } from "./memoize.js";
export { type OptionNames, refuseUnknownOptions } from "./options.js";
export { print, printError } from "./print.js";
export { perShape } from "./shapes.js";
export * from "./text.js";
export * from "./values.js";
