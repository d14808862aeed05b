import { type FSWatcher, watch } from "node:fs";
import { glob } from "tinyglobby";

const SETTLE_MS = 100;
const IGNORED = ["**/node_modules/**", "**/generated/**"];

/**
 * Runs `job` now and after each change to a registry file in `folders()`, one run at a time, until `signal` aborts.
 * The job reports its own faults.
 */
export async function watchRegistry(
  folders: () => Promise<string[]>,
  job: () => Promise<void>,
  signal: AbortSignal,
): Promise<void> {
  while (!signal.aborted) {
    const { promise: changed, stop } = await nextChange(await folders(), signal);
    await job();
    await changed;
    // Editors save in several steps.
    await new Promise((resolve) => setTimeout(resolve, SETTLE_MS));
    stop();
  }
}

/** Watches folder by folder: on Linux, a recursive watch loses files that an editor saves by renaming. */
async function nextChange(roots: string[], signal: AbortSignal) {
  const below = await Promise.all(
    roots.map((cwd) => glob("**", { cwd, onlyDirectories: true, absolute: true, ignore: IGNORED })),
  );
  const watchers: FSWatcher[] = [];
  const promise = new Promise<void>((resolve) => {
    const onChange = (_event: string, name: string | null) => {
      if (name === null || /^[^.]*$|^[^.].*\.(ya?ml|json)$/i.test(name)) resolve();
    };
    for (const folder of new Set([...roots, ...below.flat()])) {
      watchers.push(
        watch(folder, { signal }, onChange)
          .on("error", () => resolve())
          .on("close", resolve),
      );
    }
  });
  return {
    promise,
    stop() {
      for (const watcher of watchers) watcher.close();
    },
  };
}
