import { parentPort, workerData } from "node:worker_threads";
import { UserError } from "#common";
import { isObject } from "../read/json.js";
import { type Job, jobRunner } from "./job.js";
import type { Reply, WorkerSetup } from "./pool.js";
import type { Task } from "./task.js";

/** Smaller buffers are copied: they may be slices of the pool that `Buffer` shares. */
const MOVED_BYTES = 64 << 10;

const { url, setup, options }: WorkerSetup = workerData;
const { task }: { task: Task<unknown, unknown> } = await import(url);
const run = jobRunner(await task.prepare(setup), options);
const reply = (message: Reply<unknown>, moved?: ArrayBuffer[]) => parentPort?.postMessage(message, moved);

parentPort?.on("message", async ({ id, job }: { id: number; job: Job }) => {
  try {
    const outcome = await run(job);
    reply({ id, outcome }, [outcome.store, ...largeBuffersOf(outcome.result)]);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    // A clone would lose the error's class.
    reply({ id, refusal: error.message });
  }
});
reply("ready");

function largeBuffersOf(result: unknown): ArrayBuffer[] {
  const views = [result, ...(isObject(result) && !ArrayBuffer.isView(result) ? Object.values(result) : [])].filter(
    ArrayBuffer.isView,
  );
  return [...new Set(views.map(({ buffer }) => buffer as ArrayBuffer))].filter(
    ({ byteLength }) => byteLength > MOVED_BYTES,
  );
}
