import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { constants } from "node:os";
import { setTimeout } from "node:timers/promises";
import { isatty } from "node:tty";
import { UserError } from "#common";
import { STOP_SIGNALS } from "../temporary.js";
import { writeWhole } from "../write/whole-file.js";
import { parseSignals } from "./counts.js";
import { pointedAt, settingsThatDropSpans } from "./environment.js";
import { Inbox } from "./inbox.js";
import { Receiver } from "./receiver.js";
import { type Recording, recordingOf } from "./recording.js";

export interface RecordOptions {
  output: string;
  /** Some of `traces`, `metrics` and `logs`. The default is all three. */
  signals?: readonly string[];
  env?: NodeJS.ProcessEnv;
}

/** A wrapper such as `sh -c` dies of a signal at once, while the program that it started is still flushing. */
const AFTER_SIGNAL_MS = 1000;

const USUAL_CAUSES = [
  "No tracer provider is set up, or its OTLP exporter has a URL of its own.",
  "No OTLP exporter is installed for the SDK's protocol, which OTEL_EXPORTER_OTLP_PROTOCOL chooses. " +
    "Python: opentelemetry-exporter-otlp. Node: @opentelemetry/exporter-trace-otlp-proto.",
  "The program exited without a flush. Call the tracer provider's shutdown(), and wait for it.",
];

/** Runs a command, and saves what it exports over OTLP as OTLP/JSON lines. */
export async function recordCommand(command: readonly string[], options: RecordOptions): Promise<Recording> {
  const { output, env = process.env } = options;
  const signals = parseSignals(options.signals);
  const [program, ...args] = command;
  if (!program) throw new UserError("Name a command to run, such as: spanwright record -o spans.jsonl -- pytest");
  return writeWhole(output, async (file) => {
    const inbox = new Inbox(signals, file.write);
    const receiver = new Receiver(inbox);
    const endpoint = await receiver.listen();
    const stdout = output === "-" ? process.stderr : "inherit";
    const start = () =>
      spawn(program, args, { env: pointedAt(endpoint, signals, env), stdio: ["inherit", stdout, "inherit"] });
    const status = await supervise(start, receiver).catch((error) => {
      throw error.syscall?.startsWith("spawn") ? couldNotRun(program, error) : error;
    });
    const lacksSpans = signals.includes("traces") && inbox.saved.traces === 0;
    const hints = [...settingsThatDropSpans(env), ...(lacksSpans ? USUAL_CAUSES : [])];
    return { ...recordingOf(inbox, output), status, lacksSpans, hints };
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
