import { Tinypool } from "tinypool";
import { UserError } from "#common";
import { type Job, jobRunner } from "./job.js";

const { url, setup, options } = Tinypool.workerData;
const { task } = await import(url);
const run = jobRunner(await task.prepare(setup), options);

export default function runJob(job: Job): Promise<object> {
  // A clone would lose the error's class.
  return run(job).catch((error) => (error instanceof UserError ? { refusal: error.message } : Promise.reject(error)));
}
