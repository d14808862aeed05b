import { printable } from "#common";
import type { Report } from "../report.js";
import { formatText } from "./text.js";

export type ReportFormat = "text" | "json" | "sarif" | "github" | "junit";

export async function formatReport(
  report: Report,
  format: ReportFormat,
  options: { colour?: boolean } = {},
): Promise<string> {
  if (format === "text") return formatText(report, options);
  if (format === "json") return toPrintableJson(report);
  const { formatGitHub, formatJUnit, formatSarif } = await import("./ci.js");
  if (format === "sarif") return toPrintableJson(formatSarif(report));
  return format === "github" ? formatGitHub(report) : formatJUnit(report);
}

/** `JSON.stringify` escapes only the ASCII control characters. */
export function toPrintableJson(value: unknown): string {
  return `${JSON.stringify(value, null, 2).split("\n").map(printable).join("\n")}\n`;
}
