export { type Comparison, compareConventions, type JudgedChange } from "./compare/compare.js";
export type { Impact } from "./compare/impact.js";
export { formatComparison } from "./compare/report.js";
export { loadFolderOrRef } from "./compare/sources.js";
export { type InitResult, initRegistry } from "./init/init.js";
export type { Bump } from "./release/bump.js";
export { checkChangesets, writeChangeset } from "./release/changeset.js";
export type { ReleaseStep } from "./release/pending.js";
export { release } from "./release/release.js";
