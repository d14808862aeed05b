import { Option } from "commander";
import type { Outcome } from "#authoring";
import { print, printable } from "#common";
import { type CommonFlags, ExitStatus } from "./command.js";
import { loadSettings } from "./settings.js";

export interface ReportFlags extends CommonFlags {
  format?: string;
}

export const reportFormat = () => new Option("--format <format>", "how to report").choices(["text", "json"]);

/** The registry that an author's command works on, which is the current folder unless one is named. */
export async function authoringSettings(flags: ReportFlags) {
  const { registry = ".", dependency, policies, format } = await loadSettings(flags);
  return { registry, options: { dependencies: dependency, policies }, json: format === "json" };
}

/** Prints an outcome, and gives its exit status. */
export async function report(outcome: Outcome, json: boolean): Promise<number> {
  const { passed, message, comparison } = outcome;
  const { formatComparison } = await import("#authoring");
  const changes = comparison?.changes.length ? `${formatComparison(comparison)}\n` : "";
  const text = json ? JSON.stringify({ passed, message, ...comparison }, null, 2) : changes + printable(message);
  await print(`${text}\n`);
  return passed ? ExitStatus.passed : ExitStatus.found;
}
