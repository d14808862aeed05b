import type { Command } from "commander";
import { print } from "#common";
import { ExitStatus, formatOption } from "../command.js";
import type { Config } from "../config.js";
import { loadConventions, loadSettings } from "../settings.js";

export function declare(command: Command): void {
  command
    .description("Describe a rule, span type or attribute, with its history")
    .argument("[name]", "(default: list the rules)")
    .addOption(formatOption());
}

export async function run(flags: Config, name: string | undefined): Promise<number> {
  const settings = await loadSettings(flags);
  const { explain, formatExplanation, formatRuleList, listRules, toPrintableJson } = await import("#validate/explain");
  const json = settings.format === "json";
  if (name === undefined) {
    await print(json ? toPrintableJson(listRules()) : formatRuleList());
  } else {
    const found = explain(name, await loadConventions(settings));
    await print(json ? toPrintableJson(found) : found.map(formatExplanation).join("\n"));
  }
  return ExitStatus.passed;
}
