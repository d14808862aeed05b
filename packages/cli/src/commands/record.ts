import type { Command } from "commander";
import { printError } from "#common";
import { type CommonFlags, ExitStatus } from "../command.js";

interface Flags extends CommonFlags {
  output: string;
}

export function declare(command: Command): void {
  command
    .description("Run a command and save the spans that it exports over OTLP/HTTP")
    .usage("-o <file> -- <command...>")
    .argument("<command...>", "the program and its arguments")
    .requiredOption("-o, --output <file>", "where to write the spans, as OTLP/JSON lines")
    .passThroughOptions();
}

export async function run({ output }: Flags, command: string[]): Promise<number> {
  const { formatRecording, recordCommand } = await import("#records/http");
  const recording = await recordCommand(command, { output });
  // Standard output is the command's.
  await printError(`${formatRecording(recording)}\n`);
  return recording.status || (recording.refused.length > 0 ? ExitStatus.unable : ExitStatus.passed);
}
