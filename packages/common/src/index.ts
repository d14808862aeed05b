export { UserError } from "./errors.js";
export { lazy, memoize } from "./memoize.js";
export { closest, codeSpan, plural, printable } from "./text.js";
