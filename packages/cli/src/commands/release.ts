import type { Command } from "commander";
import { authoringSettings, report } from "../authoring.js";
import { type CommonFlags, ExitStatus } from "../command.js";

interface Flags extends CommonFlags {
  generate: boolean;
  out?: string;
  target?: string;
}

export function declare(command: Command): void {
  command
    .description("After `changeset version`: record the new version of the conventions, and regenerate")
    .option("--out <dir>", "as for generate")
    .option("--target <names>", "as for generate")
    .option("--no-generate", "leave generating to a later step");
}

export async function run({ generate, ...flags }: Flags): Promise<number> {
  const { registry, options } = await authoringSettings(flags);
  const { release } = await import("#authoring");
  const status = await report(await release(registry, options), false);
  if (status !== ExitStatus.passed || !generate) return status;
  return (await import("./generate.js")).run({ ...flags, registry });
}
