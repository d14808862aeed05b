import type { Command } from "commander";
import { printError, UserError } from "#common";
import { ExitStatus } from "../command.js";
import { commaSeparated } from "../inspection.js";

interface Flags {
  output: string;
  signals?: string[];
  listen?: string;
}

export function declare(command: Command): void {
  command
    .description("Save the spans, metrics and logs that a command exports over OTLP, or that are sent to a port")
    .usage("-o <file> (-- <command...> | --listen <[host:]port>)")
    .argument("[command...]", "the program and its arguments")
    .requiredOption("-o, --output <file>", "where to write them, as OTLP/JSON lines")
    .option("--signals <list>", "what to save (default: traces,metrics,logs)", commaSeparated)
    .option(
      "--listen <[host:]port>",
      "run no command, and save what arrives until stopped; loopback unless a host is given",
    )
    .passThroughOptions();
}

export async function run({ output, signals, listen }: Flags, command: string[]): Promise<number> {
  if (listen !== undefined && command.length > 0) throw new UserError("Give either a command or --listen, not both.");
  const { formatRecording, recordCommand, recordListening } = await import("#records/http");
  const onListening = (url: string) =>
    printError(`Listening on ${url}, for OTLP over HTTP and gRPC.\n`).catch(() => {});
  const recording = await (listen === undefined
    ? recordCommand(command, { output, signals })
    : recordListening(listen, { output, signals, onListening }));
  // Standard output is the command's.
  await printError(`${formatRecording(recording)}\n`);
  return recording.status || (recording.refused.length > 0 ? ExitStatus.unable : ExitStatus.passed);
}
