import type { Command } from "commander";
import { authoringSettings, report } from "../authoring.js";
import { formatOption } from "../command.js";
import type { Config } from "../config.js";

export function declare(command: Command): void {
  command
    .description("Write the changeset for the registry's changes since its last release")
    .option("--check", "write nothing, and fail if the changesets are missing, too small or incomplete")
    .addOption(formatOption());
}

export async function run(flags: Config & { check?: boolean }): Promise<number> {
  const { registry, options, format } = await authoringSettings(flags);
  const { checkChangesets, writeChangeset } = await import("#authoring");
  return report(await (flags.check ? checkChangesets : writeChangeset)(registry, options), format);
}
