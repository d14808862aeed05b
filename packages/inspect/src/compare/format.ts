import { codeSpan, formatCount, plural, printable } from "#common";
import { formatCost, formatDuration } from "../page/figures.js";
import { alignColumns, paragraphs } from "../stats/format.js";
import type { ComparedGroup, Comparison } from "./compare.js";
import { isLowerBound, MEASURES, type Measure, type Measures } from "./measures.js";

/** Makes users' text safe in the format at hand. */
type Quote = (text: string) => string;

const HEADINGS = ["for each turn", "measure", "before", "after", "change"];
/** A pull request's comment holds 65,536 characters. */
const GROUPS_SHOWN = 50;

export function comparisonAsText(comparison: Comparison): string {
  const table = alignColumns([HEADINGS, ...rowsOf(comparison, printable)], 2).map((line) => line.trimEnd());
  return paragraphs([sizes(comparison)], table, notes(comparison, printable), excesses(comparison, printable), [
    verdict(comparison),
  ]);
}

export function comparisonAsMarkdown(comparison: Comparison): string {
  // A bar ends a cell even inside a code span.
  const rows = rowsOf(comparison, (text) => codeSpan(text).replaceAll("|", "\\|"));
  const table = [HEADINGS, ["---", "---", "--:", "--:", "--:"], ...rows].map((row) => `| ${row.join(" | ")} |`);
  const bullets = (lines: string[]) => lines.map((line) => `- ${line}`);
  const heading = `**${verdict(comparison)}** ${sizes(comparison)}`;
  const markdown = paragraphs(
    [heading],
    bullets(excesses(comparison, codeSpan)),
    table,
    bullets(notes(comparison, codeSpan)),
  );
  // GitHub reads the text between two dollar signs as mathematics.
  return markdown.replace(/(?<= )\$(?=\d)/g, "\\$");
}

/** The limits are listed once, and not again in each excess. */
export function comparisonAsJson(comparison: Comparison): string {
  const exceeded = comparison.exceeded.map(({ max: _, ...excess }) => excess);
  return `${JSON.stringify({ ...comparison, exceeded }, null, 2)}\n`;
}

const sizes = ({ before, after }: Comparison) =>
  `${plural(before.turns, "turn")} before, ${formatCount(after.turns)} after.`;

function verdict({ exceeded, max }: Comparison): string {
  if (max.length === 0) return "No limit was set with --max.";
  return exceeded.length > 0 ? `Failed: ${plural(exceeded.length, "limit")} not met.` : "Passed.";
}

const nameOf = (key: ComparedGroup["key"], quote: Quote) =>
  Object.entries(key)
    .map((pair) => quote(pair.join(" ")))
    .join();

/** All of the whole run's measures, and those of each group that changed. */
function rowsOf({ before, after, groups }: Comparison, quote: Quote): string[][] {
  const labelled = (label: string, rows: string[][]) => rows.map((row, at) => [at === 0 ? label : "", ...row]);
  return [
    ...labelled(
      "whole run",
      MEASURES.map((measure) => cells(measure, before.total, after.total)),
    ),
    ...groups.slice(0, GROUPS_SHOWN).flatMap((group) => {
      const changed = MEASURES.filter((measure) => (group.before?.[measure] ?? 0) !== (group.after?.[measure] ?? 0));
      const rows = changed
        .filter((measure) => measure !== "latency_p95")
        .map((measure) => cells(measure, group.before, group.after));
      return labelled(nameOf(group.key, quote), rows);
    }),
  ];
}

function cells(measure: Measure, was: Measures | null, is: Measures | null): string[] {
  const shown = (side: Measures | null) => (side ? figure(measure, side[measure], isLowerBound(side, measure)) : "-");
  const change = was && is ? growth(was[measure], is[measure]) : is ? "appeared" : "vanished";
  return [measure, shown(was), shown(is), change];
}

function figure(measure: Measure, value: number | null, mayBeMore = false): string {
  if (value === null) return "?";
  if (measure === "cost") return formatCost(value, mayBeMore);
  if (measure.startsWith("latency")) return formatDuration(value * 1000);
  return `${value >= 100 ? formatCount(Math.round(value)) : Number(value.toPrecision(3))}${mayBeMore ? "+" : ""}`;
}

function growth(before: number | null, after: number | null): string {
  if (before === null || after === null || before === after) return "";
  if (before === 0) return "new";
  const percent = (after / before - 1) * 100;
  return `${percent > 0 ? "+" : ""}${Number(percent.toFixed(Math.abs(percent) < 10 ? 1 : 0))}%`;
}

function excesses({ exceeded }: Comparison, quote: Quote): string[] {
  return exceeded.map(({ key, measure, max, before, after, unconfirmed }) => {
    const subject = key ? `${measure} of ${nameOf(key, quote)}` : measure;
    if (unconfirmed) return `The limit of ${max} on ${subject} cannot be confirmed: ${quote(unconfirmed)}.`;
    return `${subject} went from ${figure(measure, before)} to ${figure(measure, after)}, which is over its limit of ${max}.`;
  });
}

function notes({ before, after, groups }: Comparison, quote: Quote): string[] {
  const unpriced = [...new Set([...before.total.unpriced, ...after.total.unpriced])];
  return [
    ...(groups.length > GROUPS_SHOWN
      ? [`… and ${plural(groups.length - GROUPS_SHOWN, "more group")}; --format json lists them all.`]
      : []),
    ...(unpriced.length > 0 ? [`No price is known for ${unpriced.map(quote).join(", ")}.`] : []),
    ...before.caveats.map(({ message }) => `Before: ${quote(message)}`),
    ...after.caveats.map(({ message }) => `After: ${quote(message)}`),
  ];
}
