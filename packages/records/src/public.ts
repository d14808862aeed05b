export type {
  Chunk,
  ChunkVisitor,
  Format,
  Inputs,
  LocatedRecord,
  Place,
  Problem,
  ReadRecordsOptions,
  ScanOptions,
  ScanSummary,
  Task,
} from "./index.js";
export { readRecords, scan, toMirrorLine, toOtlpLine, WholeDouble } from "./index.js";
export type * from "./record.js";
export type * from "./signals.js";
