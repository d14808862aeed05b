import type { ReadOptions } from "../read/types.js";
import { type Job, type JobRunner, jobRunner, type Outcome } from "./job.js";
import type { Pool } from "./pool.js";
import type { Task } from "./task.js";

/** With less than this to read, the work is done before a worker has warmed up. */
const PARALLEL_BYTES = 8 << 20;
/** How many outcomes may wait for an earlier one. */
const MAX_WAITING = 24;

/** An outcome that can be asked whether it is there yet. */
class Pending<Result> {
  readonly outcome: Promise<Outcome<Result>>;
  settled = false;

  constructor(outcome: Promise<Outcome<Result>>) {
    const settle = () => {
      this.settled = true;
    };
    this.outcome = outcome;
    outcome.then(settle, settle);
  }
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
  async *run(jobs: AsyncIterable<Job>, knownBytes: number): AsyncGenerator<Outcome<Result>> {
    const queue: Pending<Result>[] = [];
    let bytes = 0;
    for await (const job of jobs) {
      bytes += job.bytes.length;
      if (Math.max(bytes, knownBytes) >= PARALLEL_BYTES) await this.#startWorkers();
      const handedOver = this.#pool?.offer(job);
      queue.push(new Pending(handedOver ?? Promise.resolve(await this.#runOnThisThread(job))));
      // Workers' replies, and signals, arrive only between turns of the event loop.
      if (!handedOver) await new Promise(setImmediate);
      while (queue[0]?.settled || queue.length > MAX_WAITING) yield (queue.shift() as Pending<Result>).outcome;
    }
    for (const { outcome } of queue) yield outcome;
  }

  /** Stops the workers. Another run starts new ones. */
  async close(): Promise<void> {
    await this.#pool?.close();
    this.#pool = undefined;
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
