import { spawn } from "node:child_process";
import { once } from "node:events";
import { constants } from "node:os";
import { plural, UserError } from "#common";
import { STOP_SIGNALS } from "../temporary.js";
import { writeWhole } from "../write/whole-file.js";
import { exporterVariable, TRACES_PATH } from "./encoding.js";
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
  refused: { reason: string; requests: number }[];
  /** Why nothing may have arrived, if nothing did. */
  hints: string[];
}

/** Runs a command, and saves the spans that it exports over OTLP/HTTP as OTLP/JSON lines. */
export function recordCommand(command: readonly string[], options: RecordOptions): Promise<Recording> {
  const { output, env = process.env } = options;
  return writeWhole(output, async (file) => {
    const receiver = new Receiver(file.write);
    const endpoint = await receiver.listen();
    const status = await run(command, pointedAt(endpoint, env), output === "-").finally(() => receiver.close());
    const refused = Array.from(receiver.refused, ([reason, requests]) => ({ reason, requests }));
    const hints = receiver.spans > 0 ? [] : whyNothingArrived(receiver.otherSignals, env);
    return { output, status, spans: receiver.spans, refused, hints };
  });
}

function pointedAt(endpoint: string, env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const protocol = exporterVariable("PROTOCOL", env) === "http/json" ? "http/json" : "http/protobuf";
  const exporters = (env.OTEL_TRACES_EXPORTER ?? "").split(/\s*,\s*/).filter((name) => !/^(none|otlp.*)?$/.test(name));
  // Python's exporter would send even loopback requests to a proxy.
  const direct = [env.no_proxy ?? env.NO_PROXY, "127.0.0.1"].filter(Boolean).join();
  return {
    ...env,
    OTEL_TRACES_EXPORTER: [...exporters, "otlp"].join(),
    OTEL_EXPORTER_OTLP_ENDPOINT: endpoint,
    OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: endpoint + TRACES_PATH,
    OTEL_EXPORTER_OTLP_PROTOCOL: protocol,
    OTEL_EXPORTER_OTLP_TRACES_PROTOCOL: protocol,
    ...(direct !== "*,127.0.0.1" && { NO_PROXY: direct, no_proxy: direct }),
  };
}

async function run([program, ...args]: readonly string[], env: NodeJS.ProcessEnv, stdoutIsTaken: boolean) {
  if (!program) throw new UserError("Name a command to run, such as: spanwright record -o spans.jsonl -- pytest");
  const child = spawn(program, args, {
    env,
    stdio: ["inherit", stdoutIsTaken ? process.stderr : "inherit", "inherit"],
  });
  // We outlive the command, to save what it flushes. A terminal sends it Ctrl-C itself, and a second would cut that short.
  const forward = (signal: NodeJS.Signals) =>
    signal === "SIGINT" && process.stdin.isTTY ? undefined : child.kill(signal);
  for (const signal of STOP_SIGNALS) process.on(signal, forward);
  try {
    const [status, signal] = (await once(child, "exit")) as [number | null, NodeJS.Signals];
    return status ?? 128 + constants.signals[signal];
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw new UserError(`${program} could not be run: ${code === "ENOENT" ? "there is no such command" : code}.`);
  } finally {
    for (const signal of STOP_SIGNALS) process.off(signal, forward);
  }
}

function whyNothingArrived(otherSignals: ReadonlySet<string>, env: NodeJS.ProcessEnv): string[] {
  if (env.OTEL_SDK_DISABLED?.toLowerCase() === "true") return ["OTEL_SDK_DISABLED is set, which turns the SDK off."];
  return [
    ...(otherSignals.size > 0 ? [`Only ${[...otherSignals].join(" and ")} arrived: is a tracer provider set up?`] : []),
    ...(/off|ratio/.test(env.OTEL_TRACES_SAMPLER ?? "") ? ["OTEL_TRACES_SAMPLER may have dropped every trace."] : []),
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
  ].join("\n");
}
