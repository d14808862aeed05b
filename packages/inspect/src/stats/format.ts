import { plural, printable } from "#common";
import { TOKEN_KINDS, type Tokens } from "#traces";
import { formatCount, formatDuration } from "../page/figures.js";
import type { Group } from "./groups.js";
import type { Stats } from "./stats.js";

const PERCENTILES = ["p50", "p95", "p99"] as const;
const TOKEN_HEADINGS = ["input", "output", "cache read", "cache write", "reasoning"];
const LOOPS_SHOWN = 10;

export function statsAsText(stats: Stats): string {
  const { spans, traces, failedSpans, by, groups, caveats, loops } = stats;
  const loopLines = loops
    .slice(0, LOOPS_SHOWN)
    .map(
      ({ agent, reason, file, line }) =>
        `Possible loop: ${agent ?? "an agent"} ${reason} in one turn (${file}:${line})`,
    );
  if (loops.length > LOOPS_SHOWN)
    loopLines.push(`… and ${loops.length - LOOPS_SHOWN} more; --format json lists them all.`);
  const paragraphs = [
    [`${plural(spans, "span")} in ${plural(traces, "trace")}, ${formatCount(failedSpans)} failed`, tokenLine(stats)],
    groups.length === 0
      ? []
      : alignColumns(
          [[...by, "spans", "failed", ...PERCENTILES, ...TOKEN_HEADINGS], ...groups.map((group) => textRow(by, group))],
          by.length,
        ),
    loopLines,
    caveats.map(({ message }) => `Caveat: ${message}`),
  ];
  return `${paragraphs
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.map(printable).join("\n"))
    .join("\n\n")}\n`;
}

function tokenLine({ tokens, groups }: Stats): string {
  if (groups.every((group) => group.tokens === null)) return "Tokens: unknown";
  const parts = TOKEN_KINDS.flatMap((kind, at) =>
    at < 2 || tokens[kind] > 0 ? `${formatCount(tokens[kind])} ${TOKEN_HEADINGS[at]}` : [],
  );
  return `Tokens: ${groups.some((group) => group.spansWithoutUsage > 0) ? "at least " : ""}${parts.join(", ")}`;
}

function textRow(by: string[], group: Group): string[] {
  const { key, spans, failedSpans, errorRate, durationMs, tokens, spansWithoutUsage } = group;
  const tokenCell = (kind: keyof Tokens, at: number) => {
    const mayBeMore = at < 2 && spansWithoutUsage > 0;
    if (!tokens?.[kind]) return mayBeMore ? "?" : "-";
    return `${formatCount(tokens[kind])}${mayBeMore ? "+" : ""}`;
  };
  return [
    ...by.map((name) => printable(key[name] ?? "(none)")),
    formatCount(spans),
    failedSpans === 0 ? "0" : `${formatCount(failedSpans)} (${(errorRate * 100).toFixed(1)}%)`,
    ...PERCENTILES.map((name) => (durationMs ? formatDuration(durationMs[name] * 1000) : "-")),
    ...TOKEN_KINDS.map(tokenCell),
  ];
}

function alignColumns(rows: string[][], textColumns: number): string[] {
  const widths = rows.reduce<number[]>((most, row) => row.map((cell, at) => Math.max(cell.length, most[at] ?? 0)), []);
  const pad = (cell: string, at: number) => cell[at < textColumns ? "padEnd" : "padStart"](widths[at] as number);
  return rows.map((row) => row.map(pad).join("  "));
}

/** One row for each group. What is unknown is left empty. */
export function statsAsCsv({ by, groups }: Stats): string {
  const headings = [
    ...by,
    "spans",
    "failed_spans",
    "error_rate",
    ...PERCENTILES.map((name) => `${name}_ms`),
    ...TOKEN_HEADINGS.map((name) => `${name.replace(" ", "_")}_tokens`),
    "spans_without_usage",
  ];
  const rows = groups.map(({ key, spans, failedSpans, errorRate, durationMs, tokens, spansWithoutUsage }) => [
    ...by.map((name) => key[name]),
    spans,
    failedSpans,
    Number(errorRate.toFixed(6)),
    ...PERCENTILES.map((name) => durationMs?.[name]),
    ...TOKEN_KINDS.map((kind) => tokens?.[kind]),
    spansWithoutUsage,
  ]);
  return [headings, ...rows].map((row) => `${row.map(csvCell).join(",")}\n`).join("");
}

function csvCell(value: string | number | null | undefined): string {
  if (typeof value !== "string") return String(value ?? "");
  // A spreadsheet would run a cell that starts like a formula, unless an apostrophe comes first.
  const text = printable(value).replace(/^(?=\s*[=+\-@])/, "'");
  return /[",;]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}
