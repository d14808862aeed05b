import { spawnSync } from "node:child_process";
import { mkdirSync, readFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const bin = fileURLToPath(new URL("../../packages/cli/bin/spanwright.js", import.meta.url));
const peakMemoryHook = fileURLToPath(new URL("peak-memory.cjs", import.meta.url));

/** Inputs are seeded, so they are made once and kept here. */
export const workFolder = join(tmpdir(), "spanwright-bench");
mkdirSync(workFolder, { recursive: true });

/** `--quick` shrinks every input, to check that the benchmarks run. */
export const quick = process.argv.includes("--quick");

export function median(values) {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}

/**
 * Runs the contenders in turn, round after round, so that drift in the machine's speed hits them alike.
 * Each gives an object of numbers; the result has the median of each number, by contender.
 */
export async function alternate(contenders, rounds = quick ? 1 : 3) {
  const samples = Object.fromEntries(Object.keys(contenders).map((name) => [name, []]));
  for (let round = 0; round < rounds; round++) {
    for (const [name, contender] of Object.entries(contenders)) samples[name].push(await contender());
  }
  const medians = (runs) =>
    Object.fromEntries(Object.keys(runs[0]).map((key) => [key, median(runs.map((sample) => sample[key]))]));
  return Object.fromEntries(Object.entries(samples).map(([name, runs]) => [name, medians(runs)]));
}

/** Times a whole Node process. `statuses` are the exit statuses that count as having done the job. */
export function timeNode(args, { statuses = [0], cwd = workFolder } = {}) {
  const memoryFile = join(workFolder, `peak-${process.pid}`);
  // Node reads the extra certificates at start-up, which would swamp a short run.
  const { NODE_EXTRA_CA_CERTS: _, ...env } = process.env;
  const started = performance.now();
  const { status, stderr } = spawnSync(process.execPath, ["--require", peakMemoryHook, ...args], {
    cwd,
    env: { ...env, PEAK_MEMORY_FILE: memoryFile },
    stdio: ["ignore", "ignore", "pipe"],
  });
  const ms = performance.now() - started;
  if (!statuses.includes(status)) throw new Error(`node ${args.join(" ")} exited with ${status}\n${stderr}`);
  return { ms, mib: Number(readFileSync(memoryFile, "utf8")) / 1024 };
}

export function describeRun({ ms, mib }) {
  const time = ms < 1000 ? `${ms.toFixed(0)} ms` : `${(ms / 1000).toFixed(2)} s`;
  return mib === undefined ? time : `${time}, ${mib.toFixed(0)} MiB`;
}

/** The result and goal of a row in which ours should be `goal` times as fast as the peer. */
export function timesFaster(ours, peer, goal) {
  return { result: `${(peer / ours).toFixed(2)}x the speed`, goal: `${goal}x`, met: peer / ours >= goal };
}

/** The result and goal of a row in which ours may take `goal` times as long as the peer. */
export function timesAsLong(ours, peer, goal) {
  return { result: `${(ours / peer).toFixed(2)}x the time`, goal: `at most ${goal}x`, met: ours / peer <= goal };
}
