export type * from "./index.js";
export { compareRuns, computeStats, loadTree, writeView } from "./index.js";
