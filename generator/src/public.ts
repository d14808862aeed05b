export { type GenerateOptions, generate, type Outcome } from "./index.js";
