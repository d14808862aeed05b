import { type Command, Option } from "commander";
import { printable } from "#common";
import { ExitStatus } from "../command.js";
import { commaSeparated, declareInspection, type InspectionFlags, inspect } from "../inspection.js";

interface Flags extends InspectionFlags {
  by?: string[];
}

export function declare(command: Command): void {
  declareInspection(command, "Count spans, failures, durations and tokens")
    .option(
      "--by <key,...>",
      "type (default), name, agent, model, tool, conversation, channel or an attribute",
      commaSeparated,
    )
    .addOption(new Option("--format <format>", "how to report").choices(["text", "table", "json", "csv"]));
}

export async function run(flags: Flags, inputs: string[]): Promise<number> {
  const report = await inspect(flags, async ({ computeStats, statsAsCsv, statsAsText }, options) => {
    const stats = await computeStats(inputs, options);
    if (options.format === "json") return `${JSON.stringify(stats, null, 2)}\n`;
    if (options.format !== "csv") return statsAsText(stats);
    for (const { message } of stats.caveats) console.error(`Caveat: ${printable(message)}`);
    return statsAsCsv(stats);
  });
  process.stdout.write(report);
  return ExitStatus.passed;
}
