import { existsSync } from "node:fs";
import type { Command } from "commander";
import { print } from "#common";
import { authoringSettings } from "../authoring.js";
import { ExitStatus, formatOption, formatted } from "../command.js";
import type { Config } from "../config.js";

export function declare(command: Command): void {
  command
    .description("Compare two registries, and class each change")
    .argument("<old>", "a folder, a git ref, or REF:FOLDER")
    .argument("[new]", "the same (default: the registry as it is now)")
    .addOption(formatOption());
}

export async function run(flags: Config, older: string, newer?: string): Promise<number> {
  const { registry, options: settings, format } = await authoringSettings(flags);
  // An old registry need not follow today's policies.
  const options = { dependencies: settings.dependencies };
  const { compareConventions, formatComparison, loadFolderOrRef } = await import("#authoring");
  const { loadRegistry } = await import("#registry");
  const after = await (newer === undefined
    ? loadRegistry(registry, options)
    : loadFolderOrRef(newer, registry, options));
  // Beside a folder, a bare ref means that folder as it was.
  const before = await loadFolderOrRef(older, newer !== undefined && existsSync(newer) ? newer : registry, options);
  const comparison = compareConventions(before, after);
  await print(formatted(format, comparison, formatComparison));
  return comparison.changes.length > 0 ? ExitStatus.found : ExitStatus.passed;
}
