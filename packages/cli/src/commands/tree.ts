import { type Command, Option } from "commander";
import { print } from "#common";
import { ExitStatus } from "../command.js";
import { commaSeparated, declareInspection, type InspectionFlags, inspect } from "../inspection.js";

export function declare(command: Command): void {
  declareInspection(command, "Print each trace as a tree")
    .option("--content", "also show error text and the free text in events")
    .option("--no-content", "overrule the config")
    .option("--keep-text <key>", "show this key's text, such as 'acme.*'; may be repeated", commaSeparated)
    .addOption(new Option("--format <format>", "how to report").choices(["text", "json"]));
}

export async function run(flags: InspectionFlags, inputs: string[]): Promise<number> {
  const pieces = await inspect(
    flags,
    async ({ loadTree, treeAsJson, treeAsText }, options, { content, keepText, format }) => {
      const run = await loadTree(inputs, { ...options, content, keepText });
      return format === "json" ? treeAsJson(run) : treeAsText(run);
    },
  );
  for (const piece of pieces) await print(piece);
  return ExitStatus.passed;
}
