import { plural, printable } from "#common";
import type { OutputFormat } from "#records";
import { describeRemoved, type Removed } from "./removed.js";

export interface Counted {
  description: string;
  count: number;
}

export interface BrokenLine {
  file: string;
  line: number;
  message: string;
}

export interface MigrationReport {
  /** The versions that were asked for. */
  to: string;
  output: string;
  /** The rotated files of the output, if it is an input. Each was rewritten in its own place. */
  rotated: string[];
  format: OutputFormat;
  /** How many were written. */
  spans: number;
  changedSpans: number;
  logRecords: number;
  changedLogRecords: number;
  /** As they were read. */
  dataPoints: number;
  changedDataPoints: number;
  /** Other libraries' spans, which are not converted. */
  otherSpans: number;
  /** Poorer copies of spans that another input also holds. They are left out. */
  copies: number;
  /** How many spans were in each version. */
  from: Record<string, number>;
  changes: Counted[];
  /** Old and new keys that disagree. */
  conflicts: Counted[];
  /** What stays as it was. */
  unconverted: Counted[];
  /** Attributes that the target requires and the source never recorded. */
  missing: Counted[];
  /** What `stripContent` took out. */
  removed: Removed[];
  /** Fields that no format defines, and for which the output has no place. */
  dropped: Counted[];
  /** How many lines could not be read whole, and the first of them. */
  brokenLines: number;
  broken: BrokenLine[];
  /** What came with a folder, a glob or a mirror, and holds no spans or cannot be read. */
  skipped: { path: string; reason: string }[];
}

export function describeBroken({ broken, brokenLines }: Pick<MigrationReport, "broken" | "brokenLines">): string[] {
  const lines = broken.map(({ file, line, message }) => `  ${file}:${line}: ${message}`);
  return brokenLines > broken.length ? [...lines, `  and ${plural(brokenLines - broken.length, "other")}`] : lines;
}

function section(title: string, lines: string[]): string[] {
  return lines.length === 0 ? [] : ["", title, ...lines];
}

function rows(counts: Counted[]): string[] {
  return counts.map(({ count, description }) => `${String(count).padStart(9)}  ${description}`);
}

export function formatMigration(report: MigrationReport): string {
  const { spans, logRecords, dataPoints, otherSpans, copies } = report;
  const written = [
    ...(spans > 0 || logRecords + dataPoints === 0 ? [plural(spans, "span")] : []),
    ...(logRecords > 0 ? [plural(logRecords, "log record")] : []),
    ...(dataPoints > 0 ? [plural(dataPoints, "data point")] : []),
  ];
  const changed = report.changedSpans + report.changedLogRecords + report.changedDataPoints;
  const sources = Object.entries(report.from).map(([description, count]) => ({ description, count }));
  if (otherSpans > 0) sources.push({ description: "other libraries' spans", count: otherSpans });
  const rotated = report.rotated.length > 0 ? ` and ${plural(report.rotated.length, "rotated file")}` : "";
  const lines = [
    `Wrote ${written.join(", ")} as ${report.to} to ${report.output}${rotated} (${report.format}); ${changed} changed.`,
    ...(copies > 0 ? [`Left out ${plural(copies, "copy", "copies")} of spans that another input holds.`] : []),
    ...report.skipped.map(({ path, reason }) => `Skipped ${path}: ${reason}`),
    ...section("From", rows(sources)),
    ...section("Changes", rows(report.changes)),
    ...section("Conflicts", rows(report.conflicts)),
    ...section("Not converted", rows(report.unconverted)),
    ...section("Missing: required, but the source never recorded it", rows(report.missing)),
    ...section("Removed text, with the flag that would keep it", describeRemoved(report.removed)),
    ...section("Left out: fields that no format defines", rows(report.dropped)),
    ...section("Broken lines: what could not be read is left out", describeBroken(report)),
  ];
  return lines.map(printable).join("\n");
}
