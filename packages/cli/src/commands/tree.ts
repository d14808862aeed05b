import { once } from "node:events";
import type { Command } from "commander";
import { print, printable, printError } from "#common";
import { ExitStatus, formatOption } from "../command.js";
import type { Config } from "../config.js";
import { commaSeparated, declareInspection, inspect } from "../inspection.js";

export function declare(command: Command): void {
  declareInspection(command, "Print each trace as a tree")
    .option("--content", "also show error text and the free text in events")
    .option("--no-content", "overrule the config")
    .option("--keep-text <key>", "show this key's text, such as 'acme.*'; may be repeated", commaSeparated)
    .option("-f, --follow", "keep reading, and print each trace as it completes")
    .addOption(formatOption());
}

export async function run(flags: Config & { follow?: boolean }, inputs: string[]): Promise<number> {
  if (flags.follow) return follow(flags, inputs);
  const pieces = await inspect(
    flags,
    async ({ loadTree, treeAsJson, treeAsText }, options, { content, keepText, format }) => {
      const run = await loadTree(inputs, { ...options, content, keepText });
      return format === "json" ? treeAsJson(run) : treeAsText(run);
    },
  );
  for (const piece of pieces) await print(piece);
  return ExitStatus.passed;
}

async function follow(flags: Config, inputs: string[]): Promise<number> {
  const stopped = new AbortController();
  // Standard output fails once a reader such as `head` has seen enough.
  Promise.race([once(process, "SIGINT"), once(process, "SIGTERM"), once(process.stdout, "error")]).then(() =>
    stopped.abort(),
  );
  const onNotice = (notice: string) => printError(`${printable(notice)}\n`);
  await inspect(flags, async ({ followTree, treeAsText }, options, { content, keepText, format }) => {
    const following = { ...options, content, keepText, onNotice, onProgress: undefined, signal: stopped.signal };
    for await (const traces of followTree(inputs, following)) {
      const pieces =
        format === "json"
          ? traces.map((trace) => `${JSON.stringify(trace)}\n`)
          : treeAsText({ traces, channels: [], caveats: [] });
      await print([...pieces].join(""));
    }
  });
  return ExitStatus.passed;
}
