export { generateCheckout, isOwnCheckout } from "./checkout.js";
export { type GenerateOptions, generate, isFolderTarget } from "./generate.js";
export type { Outcome } from "./output.js";
export { watchRegistry } from "./watch.js";
