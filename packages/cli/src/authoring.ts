import type { ReleaseStep } from "#authoring";
import { print, printable } from "#common";
import { ExitStatus, formatted } from "./command.js";
import type { Config } from "./config.js";
import { loadSettings } from "./settings.js";

/** The registry that an author's command works on, which is the current folder unless one is named. */
export async function authoringSettings(flags: Config) {
  const { registry = ".", dependency, policies, format } = await loadSettings(flags);
  return { registry, options: { dependencies: dependency, policies }, format };
}

/** Prints an outcome, and gives its exit status. */
export async function report(outcome: ReleaseStep, format?: string): Promise<number> {
  const { passed, message, comparison } = outcome;
  const { formatComparison } = await import("#authoring");
  const changes = comparison?.changes.length ? `${formatComparison(comparison)}\n` : "";
  await print(formatted(format, { passed, message, ...comparison }, () => changes + printable(message)));
  return passed ? ExitStatus.passed : ExitStatus.found;
}
