import { styleText } from "node:util";
import { plural, printable } from "#common";
import type { Example } from "../findings.js";
import type { Finding, Report } from "../report.js";

type Style = Parameters<typeof styleText>[0];
type Paint = (style: Style, text: string) => string;

const MAX_UNSEEN = 20;
const COLOURS = { error: "red", warning: "yellow", note: "cyan" } as const;

export function formatText(report: Report, { colour = false } = {}): string {
  const paint: Paint = (style, text) => (colour ? styleText(style, text, { validateStream: false }) : text);
  const summary = [
    ...describeSkipped(report),
    ...describeUnseen(report),
    ...report.files
      .filter(({ spans, logRecords, dataPoints }) => !(spans || logRecords || dataPoints))
      .map(({ path }) => printable(`${path} holds no spans.`)),
    ...(report.spans > 0 ? [printable(describeInput(report))] : []),
    ...describeSignals(report),
    paint(["bold", report.passed ? "green" : "red"], describeOutcome(report)),
  ];
  return `${[...report.findings.map((finding) => formatFinding(finding, paint)), summary.join("\n")].join("\n\n")}\n`;
}

function formatFinding(finding: Finding, paint: Paint): string {
  const { level, code, count, message } = finding;
  const heading = `${paint(["bold", COLOURS[level]], level)} ${paint("bold", code)}${count > 1 ? ` (${plural(count, "time")})` : ""}`;
  const places = placesOf(finding).map((place) => paint("dim", printable(place)));
  return [heading, printable(message), ...places, printable(adviceOf(finding))].join("\n  ");
}

/** A note's `fix` says why there is nothing to fix. */
export function adviceOf({ level, fix }: Finding): string {
  return level === "note" ? fix : `Fix: ${fix}`;
}

/** A note asks for no action, so one place is enough. */
export function placesOf({ level, count, examples: all }: Finding): string[] {
  // Log records and data points on one line have one place.
  const places = [...new Set(all.map(describePlace))].slice(0, level === "note" ? 1 : undefined);
  const others = count - places.length;
  return places.length > 0 && others > 0 ? [...places, `and ${plural(others, "other")}`] : places;
}

function describePlace({ file, line, column, spanId, spanName }: Example): string {
  const where = file === undefined ? `"${spanName}"` : `${file}:${line}${column ? `:${column}` : ""}`;
  return spanId ? `at ${where}, span ${spanId}` : `at ${where}`;
}

export function describeSkipped({ skipped }: Report): string[] {
  return skipped.map(({ path, reason }) => printable(`Skipped ${path}: ${reason}`));
}

export function describeUnseen({ coverage }: Report): string[] {
  const unseen = coverage.filter(({ seen }) => seen === 0).map(({ id }) => id);
  const others = unseen.length > MAX_UNSEEN ? ` and ${unseen.length - MAX_UNSEEN} more` : "";
  const listed = unseen.slice(0, MAX_UNSEEN).join(", ") + others;
  return unseen.length === 0
    ? []
    : [printable(`Never seen, of the registry's ${coverage.length} signals and attributes: ${listed}.`)];
}

function describeSignals({ logRecords, dataPoints, otherSignals }: Report): string[] {
  if (logRecords + dataPoints === 0) return [];
  const others = otherSignals > 0 ? `, ${otherSignals} of them under no convention` : "";
  return [`Checked ${plural(logRecords, "log record")} and ${plural(dataPoints, "data point")}${others}.`];
}

function describeInput({ spans, traces, files, versions, otherSpans }: Report): string {
  const from = files.length > 0 ? ` from ${plural(files.length, "file")}` : "";
  const judged = Object.entries(versions).map(([version, count]) => `${plural(count, "span")} of ${version}`);
  const others = otherSpans > 0 ? [`${plural(otherSpans, "span")} of no known type`] : [];
  return `Checked ${plural(spans, "span")} in ${plural(traces, "trace")}${from}: ${[...judged, ...others].join("; ")}.`;
}

export function describeOutcome({ passed, errors, warnings, notes, accepted }: Report): string {
  const counts = [plural(errors, "error"), plural(warnings, "warning"), plural(notes, "note")];
  if (accepted > 0) counts.push(`${plural(accepted, "other")} in the baseline`);
  return `${passed ? "Passed" : "Failed"}: ${counts.join(", ")}.`;
}
