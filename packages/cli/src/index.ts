import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { Command, CommanderError, InvalidArgumentError } from "commander";
import { print, printable, printError, UserError } from "#common";
import { type CommandModule, ExitStatus } from "./command.js";
import { findNearest } from "./settings.js";

// Only the command that runs is loaded, so `validate` never pays for the generator.
const COMMANDS = [
  "generate",
  "validate",
  "migrate",
  "record",
  "tree",
  "stats",
  "compare",
  "view",
  "replay",
  "init",
  "diff",
  "changeset",
  "release",
  "explain",
];

/** Runs one command line and gives its exit status. */
export async function main(args: string[]): Promise<number> {
  try {
    return await runCommand(args);
  } catch (error) {
    // If even this cannot be written, the exit status is all that is left to say it.
    await printError(`spanwright: ${describe(error).split("\n").map(printable).join("\n")}\n`).catch(() => {});
    return ExitStatus.unable;
  }
}

async function runCommand(args: string[]): Promise<number> {
  let status: number = ExitStatus.passed;
  // Commander's help and complaints are gathered, since it would not notice a write that fails.
  const said = { out: "", error: "" };
  const program = new Command("spanwright")
    .description("Typed span builders, validators and version shims from one registry of OpenTelemetry conventions")
    .enablePositionalOptions()
    .configureOutput({ writeOut: (text) => (said.out += text), writeErr: (text) => (said.error += text) })
    .exitOverride();
  const chosen = COMMANDS.filter((name) => name === args[0]);
  if (chosen.length === 0) program.version(packageVersion());
  for (const name of chosen.length > 0 ? chosen : COMMANDS) {
    const { declare, run }: CommandModule = await import(`./commands/${name}.js`);
    const command = program
      .command(name)
      .option("--registry <dir>", "your own registry")
      .option("--dependency <name=dir>", "another folder for one of its dependencies", addDependency);
    declare(command);
    command.action(async () => {
      status = await run(command.opts(), ...command.processedArgs);
    });
  }
  try {
    await program.parseAsync(args, { from: "user" });
    return status;
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    if (said.out) await print(said.out);
    if (said.error) await printError(said.error);
    return error.exitCode === 0 ? ExitStatus.passed : ExitStatus.unable;
  }
}

/** The version of `spanwright`, or of this workspace where it is installed alone. */
function packageVersion(): string {
  const manifest = findNearest(["package.json"], fileURLToPath(new URL(".", import.meta.url)));
  return JSON.parse(readFileSync(manifest as string, "utf8")).version;
}

function addDependency(value: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [, name, folder] = /^([^=]+)=(.+)$/.exec(value) ?? [];
  if (!name || !folder) {
    throw new InvalidArgumentError("Write the dependency's name or schema URL, then =, then a folder.");
  }
  return { ...earlier, [name]: folder };
}

/** A stack trace is shown only for what must be a fault of ours. */
function describe(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  return error instanceof UserError || "syscall" in error ? error.message : (error.stack ?? error.message);
}
