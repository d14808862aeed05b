import { plural, printable } from "#common";
import type { OutputFormat } from "#records";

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
  format: OutputFormat;
  /** How many were written. */
  spans: number;
  changedSpans: number;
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
  /** How many lines could not be read whole, and the first of them. */
  brokenLines: number;
  broken: BrokenLine[];
  /** Files in a folder or glob that hold no spans. */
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
  const { spans, changedSpans, otherSpans, copies } = report;
  const sources = Object.entries(report.from).map(([description, count]) => ({ description, count }));
  if (otherSpans > 0) sources.push({ description: "other libraries' spans", count: otherSpans });
  const lines = [
    `Wrote ${plural(spans, "span")} as ${report.to} to ${report.output} (${report.format}); ${changedSpans} changed.`,
    ...(copies > 0 ? [`Left out ${plural(copies, "copy", "copies")} of spans that another input holds.`] : []),
    ...report.skipped.map(({ path, reason }) => `Skipped ${path}: ${reason}`),
    ...section("From", rows(sources)),
    ...section("Changes", rows(report.changes)),
    ...section("Conflicts", rows(report.conflicts)),
    ...section("Not converted", rows(report.unconverted)),
    ...section("Missing: required, but the source never recorded it", rows(report.missing)),
    ...section("Broken lines: what could not be read is left out", describeBroken(report)),
  ];
  return lines.map(printable).join("\n");
}
