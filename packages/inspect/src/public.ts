export type * from "./index.js";
export { computeStats, loadTree, writeView } from "./index.js";
