// How a mirror's folder rotates, for its writer and for those who rewrite it. It loads on any runtime.
export { rotate, rotatedFiles } from "./claims.js";
export { CURRENT_NAME } from "./names.js";
