import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { constants } from "node:os";
import { setTimeout } from "node:timers/promises";
import { isatty } from "node:tty";
import { plural, refuseUnknownOptions, UserError } from "#common";
import { STOP_SIGNALS } from "../temporary.js";
import { writeWhole } from "../write/whole-file.js";
import { pointedAt, settingsThatDropSpans } from "./environment.js";
import { Receiver } from "./receiver.js";

export interface RecordOptions {
  output: string;
  env?: NodeJS.ProcessEnv;
}

export interface Recording {
  output: string;
  /** The command's exit status, or 128 plus the number of the signal that ended it. */
  status: number;
  spans: number;
  /** If there are any, the recording is not the whole run. */
  refused: { reason: string; requests: number }[];
  /** Why spans may be missing. */
  hints: string[];
}

/** A wrapper such as `sh -c` dies of a signal at once, while the program that it started is still flushing. */
const AFTER_SIGNAL_MS = 1000;

/** Runs a command, and saves the spans that it exports over OTLP/HTTP as OTLP/JSON lines. */
export async function recordCommand(command: readonly string[], options: RecordOptions): Promise<Recording> {
  refuseUnknownOptions(options, { output: true, env: true });
  const { output, env = process.env } = options;
  const [program, ...args] = command;
  if (!program) throw new UserError("Name a command to run, such as: spanwright record -o spans.jsonl -- pytest");
  return writeWhole(output, async (file) => {
    const receiver = new Receiver(file.write);
    const endpoint = await receiver.listen();
    const stdout = output === "-" ? process.stderr : "inherit";
    const start = () => spawn(program, args, { env: pointedAt(endpoint, env), stdio: ["inherit", stdout, "inherit"] });
    const status = await supervise(start, receiver).catch((error) => {
      throw error.syscall?.startsWith("spawn") ? couldNotRun(program, error) : error;
    });
    const refused = Array.from(receiver.refused, ([reason, requests]) => ({ reason, requests }));
    const hints = [...settingsThatDropSpans(env), ...(receiver.spans > 0 ? [] : usualCauses(receiver.otherSignals))];
    return { output, status, spans: receiver.spans, refused, hints };
  });
}

/** Gives the command's exit status. No signal stops us before the receiver has closed, or its spans would be lost. */
async function supervise(start: () => ChildProcess, receiver: Receiver): Promise<number> {
  let child: ChildProcess | undefined;
  // A terminal sends the command Ctrl-C itself, and a second would cut its flush short.
  const forward = (signal: NodeJS.Signals) => (signal === "SIGINT" && isatty(0)) || child?.kill(signal);
  for (const signal of STOP_SIGNALS) process.on(signal, forward);
  try {
    child = start();
    const [status, signal] = (await once(child, "exit")) as [number | null, NodeJS.Signals];
    if (status !== null) return status;
    await setTimeout(AFTER_SIGNAL_MS);
    return 128 + constants.signals[signal];
  } finally {
    await receiver.close().finally(() => {
      for (const signal of STOP_SIGNALS) process.off(signal, forward);
    });
  }
}

function couldNotRun(program: string, { code }: NodeJS.ErrnoException): UserError {
  const reason = code === "ENOENT" ? "there is no such command" : code === "EACCES" ? "it is not executable" : code;
  return new UserError(`${program} could not be run: ${reason}.`);
}

function usualCauses(otherSignals: ReadonlySet<string>): string[] {
  return [
    ...(otherSignals.size > 0 ? [`Only ${[...otherSignals].join(" and ")} arrived: is a tracer provider set up?`] : []),
    "No OTLP exporter is installed, or it has a URL of its own. Python: opentelemetry-exporter-otlp-proto-http. " +
      "Node: @opentelemetry/exporter-trace-otlp-proto.",
    "The exporter uses gRPC. Only OTLP/HTTP is served.",
    "The program exited without a flush. Call the tracer provider's shutdown(), and wait for it.",
  ];
}

export function formatRecording({ output, spans, refused, hints }: Recording): string {
  return [
    ...refused.map(({ reason, requests }) => `Refused ${plural(requests, "request")}: ${reason}.`),
    spans > 0 ? `Recorded ${plural(spans, "span")} in ${output}.` : "No spans arrived. This may be why:",
    ...hints.map((hint) => `  - ${hint}`),
    ...(spans > 0 && refused.length > 0 ? ["That is only part of the run, so the recording has failed."] : []),
  ].join("\n");
}
