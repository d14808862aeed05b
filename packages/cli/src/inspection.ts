import type { Command } from "commander";
import type { InspectOptions } from "#inspect";
import type { Config } from "./config.js";
import { loadPrices, pricesOption } from "./prices.js";
import { withProgress } from "./progress.js";
import { loadConventions, loadSettings } from "./settings.js";

export function repeated(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export function commaSeparated(value: string, earlier: string[] = []): string[] {
  return [...earlier, ...value.split(",").map((item) => item.trim())];
}

/** The inputs and filters that `tree`, `stats` and `view` share. */
export function declareInspection(command: Command, description: string): Command {
  return declareFilters(command.description(description).argument("<input...>", "files, folders, globs or -"));
}

export function declareFilters(command: Command): Command {
  return command
    .option(
      "--where <key=value>",
      "an attribute, or type, role, name, agent, model, tool, conversation or channel",
      repeated,
    )
    .option("--errors", "only what failed")
    .option("--no-errors", "overrule the config")
    .option("--trace <id>", "a trace id or its first digits; may be repeated", commaSeparated)
    .option("--since <time>", "a time such as 2027-01-02T13:00Z, or an age such as 15m")
    .addOption(pricesOption());
}

export async function inspect<Result>(
  flags: Config,
  work: (library: typeof import("#inspect"), options: InspectOptions, settings: Config) => Promise<Result>,
): Promise<Result> {
  const settings = await loadSettings(flags);
  const [library, conventions] = await Promise.all([import("#inspect"), loadConventions(settings)]);
  const { where, errors, trace, since } = settings;
  const prices = await loadPrices(settings.prices);
  return withProgress((onProgress) =>
    work(library, { where, errors, trace, since, conventions, prices, onProgress }, settings),
  );
}
