import { availableParallelism } from "node:os";
import type { Tinypool } from "tinypool";
import { lazy, UserError } from "#common";
import type { ReadOptions } from "../read/types.js";
import { type Job, type JobResult, type JobRunner, jobRunner } from "./job.js";
import type { Task } from "./task.js";

/** With less than this to read, the work is done before a worker has warmed up. */
const PARALLEL_BYTES = 8 << 20;
/** Each worker costs a heap, and past three the one thread that reads and collects cannot keep up. */
const WORKERS = Math.min(availableParallelism() - 1, 3);
/** Enough that a worker never waits while the main thread is busy with a chunk of its own. */
const JOBS_PER_WORKER = 3;
/** How many outcomes may wait for an earlier one. */
const MAX_WAITING = (WORKERS + 1) * JOBS_PER_WORKER + 2;

/** Shares jobs between this thread and, once the input proves large, workers. */
export class Threads<Setup, Result> {
  readonly #workerData: { url?: string; setup: Setup; options: ReadOptions };
  readonly #runner: () => Promise<JobRunner<Result>>;
  #pool: Tinypool | undefined;
  #handedOver = 0;

  constructor(task: Task<Setup, Result>, setup: Setup, options: ReadOptions) {
    this.#workerData = { url: task.url, setup, options };
    this.#runner = lazy(async () => jobRunner(await task.prepare(setup), options));
  }

  /** Gives the outcomes in the order of the jobs. `knownBytes` is the least that there is to read. */
  async *run(jobs: AsyncIterable<Job>, knownBytes: number): AsyncGenerator<JobResult<Result>> {
    const queue: Promise<JobResult<Result>>[] = [];
    let bytes = 0;
    for await (const job of jobs) {
      bytes += job.bytes.length;
      if (Math.max(bytes, knownBytes) >= PARALLEL_BYTES) this.#pool ??= await this.#startWorkers();
      queue.push(this.#handOver(job) ?? Promise.resolve(await (await this.#runner())(job)));
      // Workers' replies, and signals, arrive only between turns of the event loop.
      await new Promise(setImmediate);
      if (!this.#pool || queue.length > MAX_WAITING) yield* queue.splice(0, 1);
    }
    yield* queue;
  }

  /** Stops the workers. Another run starts new ones. */
  async close(): Promise<void> {
    await this.#pool?.destroy();
    this.#pool = undefined;
  }

  /** Gives the job, with its bytes, to a worker if one has room for it. */
  #handOver(job: Job): Promise<JobResult<Result>> | undefined {
    if (!this.#pool || this.#handedOver === WORKERS * JOBS_PER_WORKER) return undefined;
    this.#handedOver++;
    const outcome = this.#pool.run(job, { transferList: [job.bytes.buffer] }).then((reply) => {
      if ("refusal" in reply) throw new UserError(reply.refusal);
      return reply;
    });
    // A failure is met when its turn comes.
    outcome.catch(() => {}).then(() => this.#handedOver--);
    return outcome;
  }

  async #startWorkers(): Promise<Tinypool | undefined> {
    if (this.#workerData.url === undefined || WORKERS === 0) return undefined;
    const { Tinypool } = await import("tinypool");
    return new Tinypool({
      filename: new URL("worker.js", import.meta.url).href,
      workerData: this.#workerData,
      minThreads: WORKERS,
      maxThreads: WORKERS,
      concurrentTasksPerWorker: JOBS_PER_WORKER,
      // The flags of the main program, such as `--input-type`, may not suit a worker.
      execArgv: [],
    });
  }
}
