import { formatCount, plural, printable } from "#common";
import { TOKEN_KINDS } from "#traces";
import { costCell, formatCost, formatDuration, tokenCell } from "../page/figures.js";
import type { Group } from "./groups.js";
import type { Stats } from "./stats.js";

const PERCENTILES = ["p50", "p95", "p99"] as const;
const TOKEN_HEADINGS = ["input", "output", "cache read", "cache write", "reasoning"];
const LOOPS_SHOWN = 10;

export function statsAsText(stats: Stats): string {
  const { spans, traces, failedSpans, groups, caveats, loops } = stats;
  const loopLines = loops
    .slice(0, LOOPS_SHOWN)
    .map(
      ({ agent, reason, file, line }) =>
        `Possible loop: ${agent ?? "an agent"} ${reason} in one turn (${file}:${line})`,
    );
  if (loops.length > LOOPS_SHOWN)
    loopLines.push(`… and ${loops.length - LOOPS_SHOWN} more; --format json lists them all.`);
  const lines = [
    [
      `${plural(spans, "span")} in ${plural(traces, "trace")}, ${formatCount(failedSpans)} failed`,
      tokenLine(stats),
      ...costLine(stats),
    ],
    groups.length === 0 ? [] : tableLines(stats),
    loopLines,
    caveats.map(({ message }) => `Caveat: ${message}`),
  ];
  return paragraphs(...lines.map((some) => some.map(printable)));
}

export function paragraphs(...all: string[][]): string {
  return `${all.flatMap((lines) => (lines.length > 0 ? lines.join("\n") : [])).join("\n\n")}\n`;
}

function isLowerBound({ groups, caveats }: Stats): boolean {
  return (
    groups.some((group) => group.spansWithoutUsage > 0) || caveats.some(({ code }) => code === "usage-without-span")
  );
}

function tokenLine(stats: Stats): string {
  const { tokens, groups } = stats;
  if (groups.every((group) => group.tokens === null)) return "Tokens: unknown";
  const parts = TOKEN_KINDS.flatMap((kind, at) =>
    at < 2 || tokens[kind] > 0 ? `${formatCount(tokens[kind])} ${TOKEN_HEADINGS[at]}` : [],
  );
  return `Tokens: ${isLowerBound(stats) ? "at least " : ""}${parts.join(", ")}`;
}

function costLine(stats: Stats): string[] {
  const { cost } = stats;
  const unpriced = cost.unpriced.length > 0 ? ` (no price for ${cost.unpriced.join(", ")}; give --prices)` : "";
  if (cost.usd === 0) return unpriced ? [`Cost: unknown${unpriced}`] : [];
  const isBound = unpriced || isLowerBound(stats);
  return [`Cost: ${isBound ? "at least " : ""}${formatCost(cost.usd)}${unpriced}`];
}

type TextColumn = [heading: string, cell: (group: Group) => string];

function tableLines({ by, groups, cost }: Stats): string[] {
  const time = (ms: number | undefined) => (ms === undefined ? "-" : formatDuration(ms * 1000));
  const columns: TextColumn[] = [
    ...by.map(
      (name): TextColumn => [
        name,
        (group) => printable(group.role ? roleCell(group, groups) : (group.key[name] ?? "(none)")),
      ],
    ),
    ["spans", ({ spans }) => formatCount(spans)],
  ];
  if (groups[0]?.turns === undefined) columns.push(["failed", (group) => failedCell(group.failedSpans, group)]);
  else {
    columns.push(["turns", ({ turns = 0 }) => formatCount(turns)]);
    columns.push(["failed turns", (group) => failedCell(group.failedTurns ?? 0, group)]);
  }
  for (const name of PERCENTILES) columns.push([name, ({ durationMs }) => time(durationMs?.[name])]);
  if (groups.some(({ firstChunkMs }) => firstChunkMs))
    columns.push(["first chunk", ({ firstChunkMs }) => time(firstChunkMs?.p50)]);
  for (const [at, kind] of TOKEN_KINDS.entries())
    columns.push([TOKEN_HEADINGS[at] as string, (group) => tokenCell(group, kind)]);
  if (cost.usd > 0) columns.push(["cost", costCell]);
  const rows = groups.map((group) => columns.map(([, cell]) => cell(group)));
  return alignColumns([columns.map(([heading]) => heading), ...rows], by.length);
}

/** The type is named only where the role alone would not tell two rows apart. */
function roleCell({ role = "", key }: Group, groups: Group[]): string {
  return groups.filter((other) => other.role === role).length > 1 ? `${role} (${key.type})` : role;
}

function failedCell(failed: number, { errorRate }: Group): string {
  return failed === 0 ? "0" : `${formatCount(failed)} (${(errorRate * 100).toFixed(1)}%)`;
}

export function alignColumns(rows: string[][], textColumns: number): string[] {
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
    "turns",
    "failed_turns",
    ...PERCENTILES.map((name) => `first_chunk_${name}_ms`),
    "cost_usd",
    "unpriced_models",
  ];
  const rows = groups.map(({ key, spans, failedSpans, errorRate, durationMs, tokens, spansWithoutUsage, ...rest }) => [
    ...by.map((name) => key[name]),
    spans,
    failedSpans,
    Number(errorRate.toFixed(6)),
    ...PERCENTILES.map((name) => durationMs?.[name]),
    ...TOKEN_KINDS.map((kind) => tokens?.[kind]),
    spansWithoutUsage,
    rest.turns,
    rest.failedTurns,
    ...PERCENTILES.map((name) => rest.firstChunkMs?.[name]),
    rest.cost.usd > 0 || (tokens && rest.cost.unpriced.length === 0) ? rest.cost.usd : undefined,
    rest.cost.unpriced.join(" "),
  ]);
  return [headings, ...rows].map((row) => `${row.map(csvCell).join(",")}\n`).join("");
}

function csvCell(value: string | number | null | undefined): string {
  if (typeof value !== "string") return String(value ?? "");
  // A spreadsheet would run a cell that starts like a formula, unless an apostrophe comes first.
  const text = printable(value).replace(/^(?=\s*[=+\-@])/, "'");
  return /[",;]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}
