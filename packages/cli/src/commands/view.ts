import type { Command } from "commander";
import { plural, printable } from "#common";
import { ExitStatus } from "../command.js";
import { declareInspection, type InspectionFlags, inspect } from "../inspection.js";

interface Flags extends InspectionFlags {
  output: string;
}

export function declare(command: Command): void {
  declareInspection(command, "Write a run as one self-contained HTML page")
    .requiredOption("-o, --output <file>", "the page to write")
    .option("--content", "include prompts, replies, tool values and error text")
    .option("--no-content", "overrule the config");
}

export async function run(flags: Flags, inputs: string[]): Promise<number> {
  const spans = await inspect(flags, async ({ writeView }, options) => {
    const { parseRuleLevels } = await import("#validate");
    return writeView(inputs, flags.output, { ...options, rules: parseRuleLevels(options.rules ?? {}) });
  });
  console.error(`Wrote ${plural(spans, "span")} to ${printable(flags.output)}`);
  return ExitStatus.passed;
}
