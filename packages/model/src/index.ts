export * from "./definitions.js";
export * from "./history.js";
export * from "./lineage.js";
export * from "./matcher.js";
export * from "./names.js";
export * from "./selection.js";
export * from "./undo.js";
export * from "./value-schema.js";
