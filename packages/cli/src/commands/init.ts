import type { Command } from "commander";
import { print, printable } from "#common";
import { ExitStatus } from "../command.js";
import { repeated } from "../inspection.js";

export function declare(command: Command): void {
  command
    .description("Start a registry of your own, on top of the built-in ones")
    .argument("[dir]", "its folder (default: the current one)")
    .option("--from <input>", "draft it from these spans; may be repeated", repeated);
}

export async function run({ from, registry }: { from?: string[]; registry?: string }, dir?: string): Promise<number> {
  const { initRegistry } = await import("#authoring");
  const folder = dir ?? registry ?? ".";
  const { name, written, kept, notes } = await initRegistry(folder, { from });
  const lines = [
    ...written.map((path) => `Wrote ${path}`),
    ...kept.map((path) => `Kept ${path}, which exists already`),
    ...notes,
    `Next: describe the spans of "${name}" in spans.yaml, then run \`spanwright generate\`${folder === "." ? "" : ` in ${folder}`}.`,
  ];
  await print(`${lines.map(printable).join("\n")}\n`);
  return ExitStatus.passed;
}
