import { type Command, Option } from "commander";
import { ExitStatus } from "../command.js";
import { declareInspection, type InspectionFlags, inspect } from "../inspection.js";

export function declare(command: Command): void {
  declareInspection(command, "Print each trace as a tree")
    .option("--content", "also show error text and the free text in events")
    .option("--no-content", "overrule the config")
    .addOption(new Option("--format <format>", "how to report").choices(["text", "json"]));
}

export async function run(flags: InspectionFlags, inputs: string[]): Promise<number> {
  const pieces = await inspect(flags, async ({ loadTree, treeAsJson, treeAsText }, options) => {
    const run = await loadTree(inputs, options);
    return options.format === "json" ? treeAsJson(run) : treeAsText(run);
  });
  for (const piece of pieces) process.stdout.write(piece);
  return ExitStatus.passed;
}
