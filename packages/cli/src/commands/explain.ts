import { type Command, Option } from "commander";
import { print } from "#common";
import { type CommonFlags, ExitStatus } from "../command.js";
import { loadConventions, loadSettings } from "../settings.js";

interface Flags extends CommonFlags {
  format?: string;
}

export function declare(command: Command): void {
  command
    .description("Describe a rule, span type or attribute, with its history")
    .argument("[name]", "(default: list the rules)")
    .addOption(new Option("--format <format>", "how to report").choices(["text", "json"]));
}

export async function run(flags: Flags, name: string | undefined): Promise<number> {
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
