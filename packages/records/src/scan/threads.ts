import type { ReadOptions } from "../read/types.js";
import { type Job, type JobRunner, jobRunner, type Outcome } from "./job.js";
import type { Pool } from "./pool.js";
import type { Task } from "./task.js";

/** With less than this to read, the work is done before a worker has warmed up. */
const PARALLEL_BYTES = 8 << 20;
/** How many outcomes may wait for an earlier one. */
const MAX_WAITING = 24;

interface Pending<Result> {
  job: Job;
  outcome: Promise<Outcome<Result>>;
  settled: boolean;
}

/** Shares jobs between this thread and, once the input proves large, workers. */
export class Threads<Setup, Result> {
  readonly #task: Task<Setup, Result>;
  readonly #setup: Setup;
  readonly #options: ReadOptions;
  #runHere: JobRunner<Result> | undefined;
  #pool: Pool<Result> | undefined;

  constructor(task: Task<Setup, Result>, setup: Setup, options: ReadOptions) {
    this.#task = task;
    this.#setup = setup;
    this.#options = options;
  }

  /** Gives the outcomes in the order of the jobs. `knownBytes` is the least that there is to read. */
  async *run(jobs: AsyncIterable<Job>, knownBytes: number): AsyncGenerator<{ job: Job; outcome: Outcome<Result> }> {
    const queue: Pending<Result>[] = [];
    let bytes = 0;
    for await (const job of jobs) {
      bytes += job.bytes.length;
      if (Math.max(bytes, knownBytes) >= PARALLEL_BYTES) await this.#startWorkers();
      const handedOver = this.#pool?.offer(job);
      const pending: Pending<Result> = { job, outcome: handedOver ?? this.#runOnThisThread(job), settled: false };
      const settle = () => {
        pending.settled = true;
      };
      const settling = pending.outcome.then(settle, settle);
      queue.push(pending);
      if (!handedOver) await settling;
      // Workers' replies, and signals, arrive only between turns of the event loop.
      if (!handedOver) await new Promise(setImmediate);
      while (queue[0] && (queue[0].settled || queue.length > MAX_WAITING)) {
        const first = queue.shift() as Pending<Result>;
        yield { job: first.job, outcome: await first.outcome };
      }
    }
    for (const { job, outcome } of queue) yield { job, outcome: await outcome };
  }

  async close(): Promise<void> {
    await this.#pool?.close();
  }

  async #runOnThisThread(job: Job): Promise<Outcome<Result>> {
    this.#runHere ??= jobRunner(await this.#task.prepare(this.#setup), this.#options);
    return this.#runHere(job);
  }

  async #startWorkers(): Promise<void> {
    const { url } = this.#task;
    if (this.#pool || url === undefined) return;
    const { Pool } = await import("./pool.js");
    this.#pool = new Pool({ url, setup: this.#setup, options: this.#options });
  }
}
