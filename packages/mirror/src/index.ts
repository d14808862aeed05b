export { FileStore, type FileStoreOptions } from "./file-store.js";
export { MirrorProcessor } from "./processor.js";
export type { Retention } from "./retention.js";
export type { MirrorStore } from "./store.js";
export type { MirrorStats } from "./writer.js";
