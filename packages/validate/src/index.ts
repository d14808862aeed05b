export { type FindingLevel, RULES, type Rule, type RuleCode } from "./catalogue/index.js";
export type { Expect } from "./expect/parse.js";
export { type FileOptions, validateAndLocate, validateFiles } from "./files.js";
export type { Example } from "./findings.js";
export { type CheckOptions, parseRuleLevels, type RuleLevel } from "./options.js";
export type { Finding, Report } from "./report.js";
export { formatReport, type ReportFormat } from "./reports/index.js";
export { assertConforms, ConformanceError, type Spans, toConform, validateSpans } from "./spans.js";
