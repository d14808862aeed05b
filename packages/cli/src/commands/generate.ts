import { once } from "node:events";
import { join, relative } from "node:path";
import type { Command } from "commander";
import { plural, print, printable, printError, UserError } from "#common";
import type { Outcome } from "#generator";
import { ExitStatus, formatOption, formatted } from "../command.js";
import type { Config } from "../config.js";
import { loadSettings } from "../settings.js";

type Flags = Config & { check?: boolean; watch?: boolean };

const BUILT_IN = "ag2";
const DEFAULT_OUT = "generated";

const listOf = (names?: string) => names?.split(",").flatMap((name) => name.trim() || []);

export function declare(command: Command): void {
  command
    .description("turn a registry into typed builders, schemas, validators and docs")
    .option("--out <dir>", `where to write (default: ${DEFAULT_OUT})`)
    .option(
      "--target <names>",
      "typescript, docs (these two by default), schema, python, go, java, collector, otel-schema, weaver, or ./FOLDER of templates",
    )
    .option("--to <version>", "the version for the targets that serve one")
    .option("--imports <prefix>", "what generated code imports from (default: spanwright/)")
    .option("--check", "write nothing, and exit with 1 if the output is out of date")
    .option("--watch", "generate again whenever the registry changes")
    .addOption(formatOption());
}

export async function run(flags: Flags): Promise<number> {
  if (!flags.watch) return generateOnce(flags);
  const [{ isFolderTarget, watchRegistry }, { registryFolders }] = await Promise.all([
    import("#generator"),
    import("#registry"),
  ]);
  const { registry = BUILT_IN, dependency, target } = await loadSettings(flags);
  const stopped = new AbortController();
  Promise.race([once(process, "SIGINT"), once(process, "SIGTERM")]).then(() => stopped.abort());
  const job = async () => {
    await generateOnce(flags).catch(async (error) => {
      if (!(error instanceof UserError || "syscall" in error)) throw error;
      await printError(`${error.message.split("\n").map(printable).join("\n")}\n`);
    });
    await printError("Watching for changes.\n");
  };
  const templates = listOf(target)?.filter(isFolderTarget) ?? [];
  const folders = async () => [...(await registryFolders(registry, { dependencies: dependency })), ...templates];
  await watchRegistry(folders, job, stopped.signal);
  return ExitStatus.passed;
}

async function generateOnce(flags: Flags): Promise<number> {
  const { registry, dependency, policies, out, target, to, semconv, imports, check, format } =
    await loadSettings(flags);
  const [generator, { loadRegistry }] = await Promise.all([import("#generator"), import("#registry")]);
  // From the YAML even for the built-in registry, whose generated data is what this command makes.
  const conventions = await loadRegistry(registry ?? BUILT_IN, {
    dependencies: dependency,
    policies: registry ? policies : undefined,
  });
  const isCheckout = !registry && !out && !target && generator.isOwnCheckout(process.cwd());
  const folder = isCheckout ? "." : (out ?? DEFAULT_OUT);
  const targets = listOf(target);
  const outcome = await (isCheckout
    ? generator.generateCheckout(conventions, check)
    : generator.generate(conventions, { out: folder, targets, check, imports, semconv: to ?? semconv }));

  await print(formatted(format, outcome, () => describe(outcome, folder, check)));
  return check && outcome.written.length + outcome.removed.length > 0 ? ExitStatus.found : ExitStatus.passed;
}

function describe({ written, removed, unchanged }: Outcome, folder: string, check?: boolean): string {
  const list = (verb: string, paths: string[]) =>
    paths.map((path) => `${verb} ${printable(relative(".", join(folder, path)))}`);
  const lines = [...list(check ? "out of date:" : "wrote", written), ...list(check ? "stale:" : "removed", removed)];
  const summary =
    check && lines.length > 0
      ? `${plural(lines.length, "file")} to update. Run \`spanwright generate\`.`
      : `${plural(written.length + unchanged.length, "file")} up to date.`;
  return [...lines, summary].join("\n");
}
