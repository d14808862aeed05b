export * from "./core.js";
export { Column, lastAtMost, type TypedArray } from "./ids/column.js";
export { hashText, KEY_WORDS, pushKey } from "./ids/keys.js";
export { ABSENT, indexRecords, ROOT, SpanIndex } from "./ids/span-index.js";
export type { Inputs } from "./input/source.js";
export type {
  Format,
  Oddity,
  Place,
  Problem,
  ReadOptions,
} from "./read/types.js";
export type { Chunk, InputFile, Progress, SkippedFile } from "./scan/pass.js";
export { type LocatedRecord, type ReadRecordsOptions, readRecords } from "./scan/read-records.js";
export { type ScanOptions, type ScanSummary, scan, withRereadable } from "./scan/scan.js";
export { type ChunkVisitor, defineTask, type Task } from "./scan/task.js";
export { dropUnknownFields, otlpFieldsOf } from "./unknown-fields.js";
export { type OutputFormat, RecordWriter } from "./write/record-writer.js";
export { type Rewrite, rewriteFiles } from "./write/rewrite.js";
export { writeWhole } from "./write/whole-file.js";
