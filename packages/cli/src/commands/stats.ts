import type { Command } from "commander";
import { print, printable, printError } from "#common";
import { ExitStatus, formatOption, formatted } from "../command.js";
import type { Config } from "../config.js";
import { commaSeparated, declareInspection, inspect } from "../inspection.js";

export function declare(command: Command): void {
  declareInspection(command, "Count spans, failures, durations, tokens and cost")
    .option(
      "--by <key,...>",
      "type (default), role, name, trace, agent, model, tool, conversation, channel or an attribute",
      commaSeparated,
    )
    .addOption(formatOption("table", "csv"));
}

export async function run(flags: Config, inputs: string[]): Promise<number> {
  const { report, caveats = [] } = await inspect(flags, async (library, options, { by, format }) => {
    const stats = await library.computeStats(inputs, { ...options, by });
    if (format === "csv") return { report: library.statsAsCsv(stats), caveats: stats.caveats };
    return { report: formatted(format, stats, library.statsAsText) };
  });
  await print(report);
  for (const { message } of caveats) await printError(`Caveat: ${printable(message)}\n`);
  return ExitStatus.passed;
}
