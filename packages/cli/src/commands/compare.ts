import type { Command } from "commander";
import { print } from "#common";
import { ExitStatus, formatOption } from "../command.js";
import type { Config } from "../config.js";
import { commaSeparated, declareFilters, inspect } from "../inspection.js";

export function declare(command: Command): void {
  declareFilters(command)
    .description("Compare two runs: calls, tokens, cost, failures and latency for each turn")
    .argument("<before>", "a file, a folder or a quoted glob")
    .argument("<after>", "the same")
    .option(
      "--by <key,...>",
      "the breakdowns (default: agent,tool,model); --max then holds for each group",
      commaSeparated,
    )
    .option(
      "--max <measure=growth>",
      "fail past this, such as output_tokens=+20% or failures=+0; may be repeated",
      commaSeparated,
    )
    .addOption(formatOption("markdown"));
}

export async function run(flags: Config, before: string, after: string): Promise<number> {
  const { report, passed } = await inspect(flags, async (library, options, { max, format }) => {
    // The config's `by` is for `stats`. Here it would change what the limits hold for.
    const comparison = await library.compareRuns(before, after, { ...options, by: flags.by, max });
    const asText = format === "markdown" ? library.comparisonAsMarkdown : library.comparisonAsText;
    const report = format === "json" ? library.comparisonAsJson(comparison) : asText(comparison);
    return { report, passed: comparison.passed };
  });
  await print(report);
  return passed ? ExitStatus.passed : ExitStatus.found;
}
