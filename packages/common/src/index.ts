export { UserError, writeFailure } from "./errors.js";
export { lazy, memoize } from "./memoize.js";
export { type OptionNames, refuseUnknownOptions } from "./options.js";
export { print, printError } from "./print.js";
export { perShape } from "./shapes.js";
export { closest, codeSpan, escapeRegExp, fitsWildcard, plural, printable } from "./text.js";
export { byId, isMapping, unlessEmpty } from "./values.js";
