import { parentPort, workerData } from "node:worker_threads";
import { UserError } from "#common";
import { type Job, jobRunner } from "./job.js";
import type { Reply, WorkerSetup } from "./pool.js";
import type { Task } from "./task.js";

const { url, setup, options }: WorkerSetup = workerData;
const { task }: { task: Task<unknown, unknown> } = await import(url);
const run = jobRunner(await task.prepare(setup), options);
const reply = (message: Reply<unknown>) => parentPort?.postMessage(message);

parentPort?.on("message", async ({ id, job }: { id: number; job: Job }) => {
  try {
    reply({ id, outcome: await run(job) });
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    // A clone would lose the error's class.
    reply({ id, refusal: error.message });
  }
});
reply("ready");
