import { type Command, InvalidArgumentError, Option } from "commander";
import { print, UserError } from "#common";
import type { ReplayOptions } from "#records/http";
import { ExitStatus, formatOption, formatted } from "../command.js";
import type { Config } from "../config.js";
import { commaSeparated } from "../inspection.js";
import { loadConventions, loadSettings } from "../settings.js";

type Flags = Config & Partial<ReplayOptions>;

export function declare(command: Command): void {
  command
    .description("Send spans, metrics and logs from files to an OTLP/HTTP back end, with their ids, links and times")
    .argument("<input...>", "files, folders, globs or -")
    .option("--endpoint <url>", "such as http://localhost:4318; headers come from OTEL_EXPORTER_OTLP_HEADERS")
    .addOption(
      new Option("--protocol <protocol>", "(default: JSON, or protobuf if the back end asks for it)").choices([
        "http/json",
        "http/protobuf",
      ]),
    )
    .option("--batch-size <records>", "the most records in one request (default: 512)", positiveInteger)
    .option("--service-name <name>", "for spans that have no resource, as in Python AG2's mirror")
    .option("--signals <list>", "what to send (default: traces,metrics,logs)", commaSeparated)
    .option("--skip <records>", "resume a run that failed, from where its message says", positiveInteger)
    .addOption(formatOption());
}

function positiveInteger(text: string): number {
  if (/^[1-9]\d*$/.test(text)) return Number(text);
  throw new InvalidArgumentError("Give a whole number above zero.");
}

export async function run(flags: Flags, inputs: string[]): Promise<number> {
  const { endpoint, ...settings } = await loadSettings(flags);
  if (!endpoint) throw new UserError("Say where to send the spans, such as --endpoint http://localhost:4318.");
  const [{ formatReplay, replay }, { arrayKeys }, conventions] = await Promise.all([
    import("#records/http"),
    import("#shims/core"),
    loadConventions(settings),
  ]);
  const { protocol, batchSize, serviceName, signals, skip } = settings;
  const report = await replay(inputs, {
    endpoint,
    protocol,
    batchSize,
    serviceName,
    signals,
    skip,
    arrayKeys: arrayKeys(conventions),
  });
  await print(formatted(settings.format, report, formatReplay));
  return report.rejected + report.unsent > 0 ? ExitStatus.found : ExitStatus.passed;
}
