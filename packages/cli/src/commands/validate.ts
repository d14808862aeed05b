import { type Command, InvalidArgumentError, Option } from "commander";
import { print } from "#common";
import type { FileOptions, ReportFormat } from "#validate";
import { ExitStatus, formatOption } from "../command.js";
import type { Config } from "../config.js";
import { commaSeparated } from "../inspection.js";
import { loadPrices, pricesOption } from "../prices.js";
import { withProgress } from "../progress.js";
import { loadConventions, loadSettings } from "../settings.js";

type Flags = Config & { rule?: Record<string, string>; updateBaseline?: boolean };

const FORMATS: ReportFormat[] = ["text", "json", "sarif", "github", "junit"];

export function declare(command: Command): void {
  command
    .description("Check span files against their conventions")
    .argument("<input...>", "files, folders, globs or -")
    .option("--semconv <version>", "hold every span to this version (default: each span's own)")
    .option("--complete", "the input is a whole run, so a missing parent or link target is an error")
    .option("--no-complete", "overrule the config")
    .option("--forbid-content", "fail on prompts, answers, arguments, results, error text and undeclared free text")
    .option("--no-forbid-content", "overrule the config")
    .option("--keep-text <key>", "accept this key's text, such as 'acme.*'; may be repeated", commaSeparated)
    .addOption(
      new Option("--fail-on <level>", "the lowest level that fails (default: error)").choices(["error", "warning"]),
    )
    .option("--rule <code=level>", "set a rule to error, warning, note or off; may be repeated", addRules)
    .option("--baseline <file>", "accept its findings, and fail if its span types or keys disappear")
    .option("--update-baseline", "write the baseline from this run")
    .addOption(pricesOption())
    .addOption(formatOption("sarif", "github", "junit"));
}

function addRules(text: string, earlier: Flags["rule"]): Flags["rule"] {
  const pairs = text.split(",").map((pair) => pair.split("="));
  if (pairs.some((pair) => pair.length !== 2))
    throw new InvalidArgumentError("Write CODE=LEVEL, such as span-name=off.");
  return { ...earlier, ...Object.fromEntries(pairs) };
}

export async function run(flags: Flags, inputs: string[]): Promise<number> {
  const settings = await loadSettings(flags);
  const [{ formatReport, parseRuleLevels, validateFiles }, conventions] = await Promise.all([
    import("#validate"),
    loadConventions(settings),
  ]);
  const rules = { ...parseRuleLevels(settings.rules ?? {}), ...parseRuleLevels(settings.rule ?? {}) };
  const expect = settings.expect as FileOptions["expect"];
  const { semconv, complete, forbidContent, keepText, failOn, baseline, updateBaseline } = settings;
  const options = {
    conventions,
    semconv,
    complete,
    forbidContent,
    keepText,
    failOn,
    rules,
    expect,
    prices: await loadPrices(settings.prices),
    baseline,
    updateBaseline,
  };
  const report = await withProgress((onProgress) => validateFiles(inputs, { ...options, onProgress }));
  // The config's format may be meant for another command.
  const format = FORMATS.find((known) => known === settings.format) ?? "text";
  await print(await formatReport(report, format, { colour: process.stdout.hasColors?.() ?? false }));
  return report.passed ? ExitStatus.passed : ExitStatus.found;
}
