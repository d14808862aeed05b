export { UserError } from "./errors.js";
export { closest, plural, printable } from "./text.js";
