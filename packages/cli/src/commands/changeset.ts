import type { Command } from "commander";
import { authoringSettings, type ReportFlags, report, reportFormat } from "../authoring.js";

interface Flags extends ReportFlags {
  check?: boolean;
}

export function declare(command: Command): void {
  command
    .description("Write the changeset for the registry's changes since its last release")
    .option("--check", "write nothing, and fail if the changesets are missing, too small or incomplete")
    .addOption(reportFormat());
}

export async function run(flags: Flags): Promise<number> {
  const { registry, options, json } = await authoringSettings(flags);
  const { checkChangesets, writeChangeset } = await import("#authoring");
  return report(await (flags.check ? checkChangesets : writeChangeset)(registry, options), json);
}
