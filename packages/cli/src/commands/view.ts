import type { Command } from "commander";
import { plural, printable, printError } from "#common";
import { ExitStatus } from "../command.js";
import type { Config } from "../config.js";
import { commaSeparated, declareInspection, inspect } from "../inspection.js";

export function declare(command: Command): void {
  declareInspection(command, "Write a run as one self-contained HTML page")
    .requiredOption("-o, --output <file>", "the page to write")
    .option("--content", "include prompts, replies, tool values and error text")
    .option("--no-content", "overrule the config")
    .option("--keep-text <key>", "show this key's text, such as 'acme.*'; may be repeated", commaSeparated);
}

export async function run(flags: Config & { output: string }, inputs: string[]): Promise<number> {
  const spans = await inspect(flags, async ({ writeView }, options, settings) => {
    const { parseRuleLevels } = await import("#validate");
    const { content, keepText, semconv, complete, forbidContent } = settings;
    const rules = parseRuleLevels(settings.rules ?? {});
    return writeView(inputs, flags.output, { ...options, content, keepText, semconv, complete, forbidContent, rules });
  });
  await printError(`Wrote ${plural(spans, "span")} to ${printable(flags.output)}\n`);
  return ExitStatus.passed;
}
