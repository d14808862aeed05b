export type * from "./definitions.js";
export type * from "./history.js";
