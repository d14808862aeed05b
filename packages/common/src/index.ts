export { UserError } from "./errors.js";
export { lazy, memoize } from "./memoize.js";
export { closest, codeSpan, escapeRegExp, plural, printable } from "./text.js";
export { byId, isMapping, unlessEmpty } from "./values.js";
