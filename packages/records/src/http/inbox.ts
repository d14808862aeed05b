import { addTo } from "#common";
import { decodeMessage } from "../protobuf/codec.js";
import { TooDeep } from "../read/limits.js";
import { ChunkReader } from "../read/reading.js";
import { readText } from "../read/text.js";
import type { SignalName } from "../signals.js";
import { type Counts, noCounts } from "./counts.js";

/** A request that is not taken, with the HTTP status that says why. */
export class Refusal extends Error {
  readonly status: number;

  constructor(status: number, reason: string) {
    super(reason);
    this.status = status;
  }
}

/** Saves each export request as a line of OTLP/JSON, however it came. */
export class Inbox {
  readonly saved: Counts = noCounts();
  /** How many requests were refused, by reason. */
  readonly refused = new Map<string, number>();
  /** Aborted, with the error, once something that arrived could not be saved. */
  readonly failure = new AbortController();
  readonly #signals: readonly SignalName[];
  readonly #save: (line: string) => Promise<void> | void;

  /** Signals that are not among `signals` are accepted, so that their exporters do not fail, and dropped. */
  constructor(signals: readonly SignalName[], save: (line: string) => Promise<void> | void) {
    this.#signals = signals;
    this.#save = save;
  }

  /** Throws a `Refusal` if the body is no such request. */
  async take(signal: SignalName, body: Buffer, encoding: "json" | "protobuf"): Promise<void> {
    if (!this.#signals.includes(signal)) return;
    try {
      // JSON is kept as it came, so that its faults are still there to be found.
      const line = encoding === "json" ? body.toString().replace(/[\r\n]\s*/g, "") : decodeRequest(signal, body);
      const records = countRecords(signal, line);
      if (records > 0) await this.#save(`${line}\n`);
      this.saved[signal] += records;
    } catch (error) {
      throw error instanceof TooDeep ? new Refusal(400, error.message) : error;
    }
  }

  /** Notes why a request failed, and gives the HTTP status for that. */
  reject(error: unknown): number {
    if (!(error instanceof Refusal)) {
      this.failure.abort(error);
      return 503;
    }
    addTo(this.refused, error.message);
    return error.status;
  }
}

function decodeRequest(signal: SignalName, body: Buffer): string {
  try {
    return JSON.stringify(decodeMessage(`${signal}Request`, body));
  } catch (error) {
    throw error instanceof TooDeep ? error : new Refusal(400, "the body was not OTLP protobuf");
  }
}

function countRecords(signal: SignalName, line: string): number {
  const counts = noCounts();
  const sink = { record: () => counts.traces++, point: () => counts.metrics++, log: () => counts.logs++ };
  const reading = new ChunkReader(0, sink, {});
  readText(Buffer.from(line), 1, reading);
  const { [signal]: records, ...others } = counts;
  if (Object.values(others).some(Boolean) || (records === 0 && reading.problems.length > 0)) {
    throw new Refusal(400, `the body was not OTLP/JSON for ${signal}`);
  }
  return records;
}
