import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";
import { UserError } from "#common";
import type { ReadOptions } from "../read/types.js";
import type { Job, Outcome } from "./job.js";

export interface WorkerSetup {
  url: string;
  setup: unknown;
  options: ReadOptions;
}

export type Reply<Result> = "ready" | { id: number; outcome: Outcome<Result> } | { id: number; refusal: string };

/** Each worker costs a heap, and past this many the one thread that reads and collects cannot keep up. */
const MAX_WORKERS = 3;
/** Enough that a worker never waits while the main thread is busy with a chunk of its own. */
const JOBS_PER_WORKER = 3;

interface Hand<Result> {
  worker: Worker;
  ready: boolean;
  waiting: Map<number, { resolve(outcome: Outcome<Result>): void; reject(error: Error): void }>;
}

/** Workers on the cores that the main thread leaves free. */
export class Pool<Result> {
  readonly #hands: Hand<Result>[];
  #nextId = 0;
  #failure: Error | undefined;

  constructor(setup: WorkerSetup) {
    this.#hands = Array.from({ length: Math.min(availableParallelism() - 1, MAX_WORKERS) }, () => this.#start(setup));
  }

  /** Hands the job over, with its bytes, if a worker has room for it. */
  offer(job: Job): Promise<Outcome<Result>> | undefined {
    if (this.#failure) throw this.#failure;
    const hand = this.#hands.find(({ ready, waiting }) => ready && waiting.size < JOBS_PER_WORKER);
    if (!hand) return undefined;
    const id = this.#nextId++;
    hand.worker.postMessage({ id, job }, [job.bytes.buffer]);
    return new Promise((resolve, reject) => hand.waiting.set(id, { resolve, reject }));
  }

  async close(): Promise<void> {
    await Promise.all(this.#hands.map(({ worker }) => worker.terminate()));
  }

  #start(workerData: WorkerSetup): Hand<Result> {
    // The flags of the main program, such as `--input-type`, may not suit a worker.
    const worker = new Worker(new URL("worker.js", import.meta.url), { workerData, execArgv: [] });
    const hand: Hand<Result> = { worker, ready: false, waiting: new Map() };
    worker.on("message", (reply: Reply<Result>) => {
      hand.ready = true;
      if (reply === "ready") return;
      const waiting = hand.waiting.get(reply.id);
      hand.waiting.delete(reply.id);
      if ("outcome" in reply) waiting?.resolve(reply.outcome);
      else waiting?.reject(new UserError(reply.refusal));
    });
    worker.on("error", (error) => {
      this.#failure = error;
      for (const { reject } of hand.waiting.values()) reject(error);
    });
    return hand;
  }
}
