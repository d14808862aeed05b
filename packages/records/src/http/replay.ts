import { plural, printable, refuseUnknownOptions, UserError } from "#common";
import { nameOf } from "../input/source.js";
import type { ReadOptions } from "../read/types.js";
import type { Chunk, SkippedFile } from "../scan/pass.js";
import { scan } from "../scan/scan.js";
import { USUAL_BATCH_SIZE } from "../write/otlp.js";
import { destinationOf } from "./destination.js";
import type { Protocol } from "./encoding.js";
import { type Batches, task } from "./replay-task.js";
import { Sender, SendFailure } from "./sender.js";

export interface ReplayOptions extends Pick<ReadOptions, "arrayKeys"> {
  /** An OTLP/HTTP base URL, or the full one that ends in `/traces`. */
  endpoint: string;
  protocol?: Protocol;
  batchSize?: number;
  /** For spans that have no resource. */
  serviceName?: string;
  env?: NodeJS.ProcessEnv;
}

export interface ReplayReport {
  endpoint: string;
  /** The spans in requests that the back end took. It may have rejected some of them. */
  sent: number;
  rejected: number;
  requests: number;
  retries: number;
  /** What the back end said, each once. */
  messages: string[];
  /** Broken lines, and spans that OTLP cannot carry. */
  unsent: number;
  examples: { file: string; line: number; message: string }[];
  skipped: SkippedFile[];
}

const MAX_EXAMPLES = 10;

/** Sends every span in the inputs to a back end, with its ids, links and times as they are. */
export async function replay(inputs: readonly string[], options: ReplayOptions): Promise<ReplayReport> {
  refuseUnknownOptions(options, {
    endpoint: true,
    protocol: true,
    batchSize: true,
    serviceName: true,
    env: true,
    arrayKeys: true,
  });
  const { env = process.env, batchSize = USUAL_BATCH_SIZE, arrayKeys } = options;
  const serviceName = options.serviceName ?? (env.OTEL_SERVICE_NAME || "unknown_service");
  const destination = destinationOf(options.endpoint, options.protocol, env);
  const sender = new Sender(destination);
  const counts = { sent: 0, rejected: 0, requests: 0, retries: 0, unsent: 0 };
  const report: ReplayReport = { endpoint: destination.name, ...counts, messages: [], examples: [], skipped: [] };
  try {
    const { skipped } = await scan(inputs, {
      task,
      setup: { batchSize, serviceName },
      exact: true,
      arrayKeys,
      collect: (batches, chunk) => sendChunk(batches, chunk, sender, report),
    });
    return { ...report, retries: sender.retries, skipped };
  } catch (error) {
    const progress = `${plural(report.sent, "span")} had been sent.`;
    if (error instanceof SendFailure) {
      throw new UserError(`Sending to ${destination.name} failed: ${error.message}. ${progress}`);
    }
    throw error instanceof UserError && report.sent > 0 ? new UserError(`${error.message} ${progress}`) : error;
  }
}

async function sendChunk({ requests, unsendable }: Batches, chunk: Chunk, sender: Sender, report: ReplayReport) {
  for (const { line, message } of [...chunk.problems, ...unsendable].sort((a, b) => a.line - b.line)) {
    if (report.unsent++ < MAX_EXAMPLES) report.examples.push({ file: chunk.file.path, line, message });
  }
  for (const { json, spans } of requests) {
    const { rejected, message } = await sender.send(json);
    report.requests++;
    report.sent += spans;
    report.rejected += rejected;
    if (message && report.messages.length < MAX_EXAMPLES && !report.messages.includes(message)) {
      report.messages.push(message);
    }
  }
}

export function formatReplay(report: ReplayReport): string {
  const { endpoint, sent, rejected, requests, retries, unsent } = report;
  const retried = retries > 0 ? `, with ${plural(retries, "retry", "retries")}` : "";
  return [
    `Sent ${plural(sent, "span")} to ${endpoint} in ${plural(requests, "request")}${retried}.`,
    ...(rejected > 0 ? [`Partial success: the back end rejected ${plural(rejected, "span")}.`] : []),
    ...report.messages.map((message) => `The back end says: ${message}`),
    ...(unsent > 0 ? [`Not sent: ${plural(unsent, "broken line or span", "broken lines or spans")}.`] : []),
    ...report.examples.map(({ file, line, message }) => `  ${nameOf({ path: file })}:${line}: ${message}`),
    ...report.skipped.map(({ path, reason }) => `Skipped ${path}, which ${reason}.`),
  ]
    .map(printable)
    .join("\n");
}
