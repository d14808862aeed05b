import { type Command, Option } from "commander";
import { print, printError, UserError } from "#common";
import type { MigrateOptions } from "#shims/migrate";
import { ExitStatus, formatOption, formatted } from "../command.js";
import type { Config } from "../config.js";
import { commaSeparated } from "../inspection.js";
import { loadConventions, loadSettings } from "../settings.js";

type Flags = Config & Pick<MigrateOptions, "output" | "force" | "skipBroken">;

export function declare(command: Command): void {
  command
    .description("Rewrite span files in another convention version or file format")
    .argument("<input...>", "files, folders, globs or -")
    .option("--to <version>", "the versions to write, such as 1.41, ag2-python or acme@2.0.0")
    .option("--from <version>", "the versions that the spans are in (default: told from each span)")
    .requiredOption("-o, --output <file>", "where to write; it may be an input, or - for standard output")
    .addOption(
      new Option("--output-format <format>", "(default: mirror for mirrors, else otlp)").choices(["mirror", "otlp"]),
    )
    .option("--keep-old", "write each old key beside the new one")
    .option("--strip-content", "remove prompts, answers, error text and all other text that is not declared safe")
    .option("--keep-text <key>", "a key, such as 'acme.*', whose text is not stripped; may be repeated", commaSeparated)
    .option("--force", "strip undeclared keys even from a file that is rewritten in place")
    .option("--skip-broken", "leave out what cannot be read, instead of writing nothing")
    .addOption(formatOption());
}

export async function run(flags: Flags, inputs: string[]): Promise<number> {
  const { to, ...settings } = await loadSettings(flags);
  if (to === undefined) throw new UserError("Say which version to write, such as --to 1.41.");
  const [{ formatMigration, migrateFiles }, conventions] = await Promise.all([
    import("#shims/migrate"),
    loadConventions(settings),
  ]);
  const { output, from, keepOld, stripContent, keepText, force, outputFormat, skipBroken } = settings;
  const options = { output, from, keepOld, stripContent, keepText, force, outputFormat, skipBroken };
  const report = await migrateFiles(inputs, { ...options, to, conventions });
  const show = output === "-" ? printError : print;
  await show(formatted(settings.format, report, formatMigration));
  return ExitStatus.passed;
}
