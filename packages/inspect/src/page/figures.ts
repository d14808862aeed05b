import { tried } from "#common/errors";
import { formatCount } from "#common/text";
import type { Tokens } from "#traces";
import type { Group } from "../stats/groups.js";

export function formatDuration(micros: number): string {
  if (!Number.isFinite(micros)) return "?";
  const size = Math.abs(micros);
  if (size < 999.5) return `${Math.round(micros)}µs`;
  if (size < 999_500) return `${Number((micros / 1000).toPrecision(3))}ms`;
  if (size < 120e6) return `${Number((micros / 1e6).toPrecision(3))}s`;
  return size < 7200e6 ? `${(micros / 60e6).toFixed(1)}min` : `${(micros / 3600e6).toFixed(1)}h`;
}

export function formatTokens({ input, output }: { input: number; output: number }): string {
  return `${formatCount(input)} in, ${formatCount(output)} out`;
}

export function formatTime(micros: number): string {
  return Number.isFinite(micros) ? new Date(micros / 1000).toISOString() : "unknown time";
}

/** With a `+` where it is a lower bound. */
export function formatCost(usd: number, isLowerBound = false): string {
  const decimals = usd === 0 || usd >= 1 ? 2 : usd >= 0.01 ? 4 : usd >= 1e-6 ? 6 : 9;
  return `$${usd.toFixed(decimals)}${isLowerBound ? "+" : ""}`;
}

/** `?` is unknown, `120+` is a lower bound, and `-` is none recorded. */
export function tokenCell({ tokens, spansWithoutUsage }: Group, kind: keyof Tokens): string {
  const mayBeMore = (kind === "input" || kind === "output") && spansWithoutUsage > 0;
  if (!tokens?.[kind]) return mayBeMore ? "?" : "-";
  return `${formatCount(tokens[kind])}${mayBeMore ? "+" : ""}`;
}

export function costCell({ cost, spansWithoutUsage }: Group): string {
  const mayBeMore = spansWithoutUsage > 0 || cost.unpriced.length > 0;
  if (cost.usd === 0) return mayBeMore ? "?" : "-";
  return `${formatCost(cost.usd)}${mayBeMore ? "+" : ""}`;
}

export function formatBytes(bytes: number): string {
  if (bytes < 1000) return `${bytes} B`;
  return bytes < 999_500 ? `${Number((bytes / 1e3).toPrecision(3))} kB` : `${Number((bytes / 1e6).toPrecision(3))} MB`;
}

/** Round times from 0 to `micros`, no more than `most` steps apart. */
export function scaleMarks(micros: number, most: number): number[] {
  if (!(micros > 0 && Number.isFinite(micros))) return [0];
  const least = Math.max(1, micros / most);
  const unit = [3600e6, 60e6].find((size) => least >= size) ?? 1;
  const power = unit * 10 ** Math.floor(Math.log10(least / unit));
  const step = power * ([1, 2, 5].find((factor) => power * factor >= least) ?? 10);
  return Array.from({ length: Math.floor(micros / step) + 1 }, (_, at) => at * step);
}

const JSON_TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|\{\s*\}|\[\s*\]|[{}[\],:]|\s+/g;
const DEEPEST_INDENT = 20;

/** Indents text that is a JSON structure. Only the spacing changes, so long numbers and repeated keys survive. */
export function indentJson(text: string): string {
  if (!/^\s*[[{]/.test(text) || !tried(() => JSON.parse(text))) return text;
  let depth = 0;
  const newLine = () => `\n${"  ".repeat(Math.min(depth, DEEPEST_INDENT))}`;
  return text.replace(JSON_TOKEN, (token) => {
    if (token === "{" || token === "[") depth++;
    if (token === "}" || token === "]") depth--;
    if (token === "{" || token === "[" || token === ",") return token + newLine();
    if (token === "}" || token === "]") return newLine() + token;
    return token === ":" ? ": " : token.trim();
  });
}
