import type { Command } from "commander";
import { authoringSettings, report } from "../authoring.js";
import { ExitStatus } from "../command.js";
import type { Config } from "../config.js";

export function declare(command: Command): void {
  command
    .description("After `changeset version`: record the new version of the conventions, and regenerate")
    .option("--out <dir>", "as for generate")
    .option("--target <names>", "as for generate")
    .option("--no-generate", "leave generating to a later step");
}

export async function run({ generate, ...flags }: Config & { generate: boolean }): Promise<number> {
  const { registry, options } = await authoringSettings(flags);
  const { release } = await import("#authoring");
  const status = await report(await release(registry, options));
  if (status !== ExitStatus.passed || !generate) return status;
  return (await import("./generate.js")).run({ ...flags, registry });
}
