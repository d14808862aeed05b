// What the hub builds on. It does not load the file store.
export { runAtExit, withdrawFromExit } from "./exit.js";
export { isSampled, Mirror } from "./mirror.js";
export type { MirrorStore } from "./store.js";
export type { MirrorStats } from "./writer.js";
