import { type Command, Option } from "commander";
import { print, printable, printError } from "#common";
import { ExitStatus } from "../command.js";
import { commaSeparated, declareInspection, type InspectionFlags, inspect } from "../inspection.js";

interface Flags extends InspectionFlags {
  by?: string[];
}

export function declare(command: Command): void {
  declareInspection(command, "Count spans, failures, durations, tokens and cost")
    .option(
      "--by <key,...>",
      "type (default), role, name, trace, agent, model, tool, conversation, channel or an attribute",
      commaSeparated,
    )
    .addOption(new Option("--format <format>", "how to report").choices(["text", "table", "json", "csv"]));
}

export async function run(flags: Flags, inputs: string[]): Promise<number> {
  const { report, caveats = [] } = await inspect(flags, async (library, options, { by, format }) => {
    const stats = await library.computeStats(inputs, { ...options, by });
    if (format === "json") return { report: `${JSON.stringify(stats, null, 2)}\n` };
    if (format === "csv") return { report: library.statsAsCsv(stats), caveats: stats.caveats };
    return { report: library.statsAsText(stats) };
  });
  await print(report);
  for (const { message } of caveats) await printError(`Caveat: ${printable(message)}\n`);
  return ExitStatus.passed;
}
