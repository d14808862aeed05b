export { generateCheckout, isOwnCheckout } from "./checkout.js";
export { type GenerateOptions, generate } from "./generate.js";
export type { Outcome } from "./output.js";
export { watchRegistry } from "./watch.js";
