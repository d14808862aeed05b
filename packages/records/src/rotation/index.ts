// How a mirror's folder rotates, for its writer and for those who rewrite it. It loads on any runtime.
export { fs, path, rotate, rotatedFiles } from "./claims.js";
export { CURRENT_NAME } from "./names.js";
