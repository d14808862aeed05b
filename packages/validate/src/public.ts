export type {
  CheckOptions,
  Example,
  Expect,
  FileOptions,
  Finding,
  FindingLevel,
  Report,
  RuleCode,
  RuleLevel,
  Spans,
} from "./index.js";
export { assertConforms, ConformanceError, toConform, validateFiles, validateSpans } from "./index.js";
