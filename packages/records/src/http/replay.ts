import { plural, printable, UserError } from "#common";
import { nameOf } from "../input/source.js";
import type { ReadOptions } from "../read/types.js";
import type { Chunk, SkippedFile } from "../scan/pass.js";
import { scan } from "../scan/scan.js";
import type { SignalName } from "../signals.js";
import { USUAL_BATCH_SIZE } from "../write/otlp.js";
import { type Counts, describeCounts, noCounts, parseSignals } from "./counts.js";
import { destinationOf } from "./destination.js";
import type { Protocol } from "./encoding.js";
import { type Batch, type Batches, task, withoutFirst } from "./replay-task.js";
import { NoSuchPath, Sender, SendFailure } from "./sender.js";

export interface ReplayOptions extends Pick<ReadOptions, "arrayKeys"> {
  /** An OTLP/HTTP base URL, or the full one for spans. */
  endpoint: string;
  protocol?: Protocol;
  batchSize?: number;
  /** For records that have no resource. */
  serviceName?: string;
  /** Some of `traces`, `metrics` and `logs`. The default is all three. */
  signals?: readonly string[];
  /** How many records to leave out at the start, because an earlier run got that far. */
  skip?: number;
  env?: NodeJS.ProcessEnv;
}

export interface ReplayReport {
  endpoint: string;
  /** The spans, log records and data points in requests that the back end took. It may have rejected some of them. */
  sent: number;
  logRecords: number;
  dataPoints: number;
  rejected: number;
  requests: number;
  retries: number;
  /** What the back end said, each once. */
  messages: string[];
  /** The signals that the back end has no path for, as one for traces alone has none for logs. */
  unsupported: SignalName[];
  /** Broken lines, and records that OTLP cannot carry. */
  unsent: number;
  examples: { file: string; line: number; message: string }[];
  skipped: SkippedFile[];
}

const MAX_EXAMPLES = 10;

/** Sends every record in the inputs to a back end, with its ids, links and times as they are. */
export async function replay(inputs: readonly string[], options: ReplayOptions): Promise<ReplayReport> {
  const { endpoint, protocol, env = process.env, batchSize = USUAL_BATCH_SIZE, skip = 0, arrayKeys } = options;
  const serviceName = options.serviceName ?? (env.OTEL_SERVICE_NAME || "unknown_service");
  const signals = parseSignals(options.signals);
  const senders = new Map(
    signals.map((signal) => [signal, new Sender(destinationOf(endpoint, signal, protocol, env))]),
  );
  const delivery = new Delivery(senders, skip);
  try {
    const { skipped } = await scan(inputs, {
      task,
      setup: { batchSize, serviceName, signals },
      exact: true,
      arrayKeys,
      collect: (batches, chunk) => delivery.add(batches, chunk),
    });
    return { ...delivery.finish(), skipped };
  } catch (error) {
    throw error instanceof UserError ? delivery.withProgress(error) : error;
  }
}

/** Sends the chunks' requests in order, and keeps count. */
class Delivery {
  readonly #senders: Map<SignalName, Sender>;
  readonly #skip: number;
  readonly #sent = noCounts();
  readonly #unsupported = new Map<SignalName, UserError>();
  readonly #messages = new Set<string>();
  readonly #examples: ReplayReport["examples"] = [];
  readonly #counts = { rejected: 0, requests: 0, unsent: 0 };
  /** How many records of the input have been dealt with. */
  #position = 0;
  #hasTried = false;

  constructor(senders: Map<SignalName, Sender>, skip: number) {
    this.#senders = senders;
    this.#skip = skip;
  }

  async add({ requests, unsendable }: Batches, { problems, file }: Chunk): Promise<void> {
    for (const { line, message } of [...problems, ...unsendable].sort((a, b) => a.line - b.line)) {
      if (this.#counts.unsent++ < MAX_EXAMPLES) this.#examples.push({ file: file.path, line, message });
    }
    for (const batch of requests) {
      const skipped = Math.max(this.#skip - this.#position, 0);
      const isWanted = skipped < batch.records && !this.#unsupported.has(batch.signal);
      if (isWanted) await this.#send(skipped > 0 ? withoutFirst(skipped, batch) : batch);
      this.#position += batch.records;
    }
  }

  finish(): Omit<ReplayReport, "skipped"> {
    const [refusal] = this.#unsupported.values();
    if (refusal && this.#counts.requests === 0) throw refusal;
    const senders = [...this.#senders];
    const [, main] = (senders.find(([signal]) => this.#sent[signal] > 0) ?? senders[0]) as [SignalName, Sender];
    return {
      endpoint: main.name,
      sent: this.#sent.traces,
      logRecords: this.#sent.logs,
      dataPoints: this.#sent.metrics,
      ...this.#counts,
      retries: senders.reduce((sum, [, { retries }]) => sum + retries, 0),
      messages: [...this.#messages],
      unsupported: [...this.#unsupported.keys()],
      examples: this.#examples,
    };
  }

  withProgress(error: UserError): UserError {
    if (!this.#hasTried) return error;
    const done = this.#counts.requests > 0 ? Math.max(this.#position, this.#skip) : this.#skip;
    const resume = done > 0 ? ` To resume, run it again with --skip ${done}.` : "";
    return new UserError(`${error.message} ${describeCounts(this.#sent)} had been sent.${resume}`);
  }

  async #send({ signal, json, records }: Batch): Promise<void> {
    const sender = this.#senders.get(signal) as Sender;
    this.#hasTried = true;
    try {
      const { rejected, message } = await sender.send(json);
      this.#sent[signal] += records;
      this.#counts.requests++;
      this.#counts.rejected += rejected;
      if (message && this.#messages.size < MAX_EXAMPLES) this.#messages.add(message);
    } catch (error) {
      if (!(error instanceof SendFailure)) throw error;
      const failure = new UserError(`Sending to ${sender.name} failed: ${error.message}.`);
      if (!(error instanceof NoSuchPath) || signal === "traces" || this.#sent[signal] > 0) throw failure;
      this.#unsupported.set(signal, failure);
    }
  }
}

export function formatReplay(report: ReplayReport): string {
  const { endpoint, rejected, requests, retries, unsent } = report;
  const sent: Counts = { traces: report.sent, logs: report.logRecords, metrics: report.dataPoints };
  const noun = sent.logs + sent.metrics > 0 ? "record" : "span";
  const retried = retries > 0 ? `, with ${plural(retries, "retry", "retries")}` : "";
  const where = noun === "span" ? endpoint : new URL(endpoint).origin;
  return [
    `Sent ${describeCounts(sent)} to ${where} in ${plural(requests, "request")}${retried}.`,
    ...(rejected > 0 ? [`Partial success: the back end rejected ${plural(rejected, noun)}.`] : []),
    ...report.messages.map((message) => `The back end says: ${message}`),
    ...report.unsupported.map((signal) => `The back end takes no ${signal}, so they were not sent.`),
    ...(unsent > 0 ? [`Not sent: ${plural(unsent, `broken line or ${noun}`, `broken lines or ${noun}s`)}.`] : []),
    ...report.examples.map(({ file, line, message }) => `  ${nameOf({ path: file })}:${line}: ${message}`),
    ...report.skipped.map(({ path, reason }) => `Skipped ${path}, which ${reason}.`),
  ]
    .map(printable)
    .join("\n");
}
