import { existsSync, type FSWatcher, statSync, watch } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { globSync } from "tinyglobby";

/** Editors and git save in several steps. */
const SETTLE_MS = 100;
const IGNORED = ["**/node_modules/**", "**/generated/**"];

/**
 * Runs `job` now and after each change to a registry file or template in `folders()`, one run at a time, until `signal` aborts.
 * The job reports its own faults.
 */
export async function watchRegistry(
  folders: () => Promise<string[]>,
  job: () => Promise<void>,
  signal: AbortSignal,
): Promise<void> {
  let wake = () => {};
  signal.addEventListener("abort", () => wake());
  while (!signal.aborted) {
    const changed = new Promise<void>((resolve) => {
      wake = resolve;
    });
    const watchers = watchAll(await folders(), wake);
    try {
      await job();
      await changed;
      await delay(SETTLE_MS);
    } finally {
      for (const watcher of watchers) watcher.close();
    }
  }
}

/** Folder by folder: on Linux, a recursive watch loses a file once an editor has saved it by renaming. */
function watchAll(roots: string[], onChange: () => void): FSWatcher[] {
  const below = roots.flatMap((cwd) => globSync("**", { cwd, onlyDirectories: true, absolute: true, ignore: IGNORED }));
  const folders = new Set([...roots, ...below].map((folder) => join(folder, ".")).filter(existsSync));
  const matters = (folder: string, name: string) =>
    !name.startsWith(".") &&
    (/\.(ya?ml|json|hbs)$/i.test(name) ||
      folders.has(join(folder, name)) ||
      statSync(join(folder, name), { throwIfNoEntry: false })?.isDirectory());
  return [...folders].map((folder) =>
    watch(folder, (_event, name) => (name === null || matters(folder, name)) && onChange()).on("error", onChange),
  );
}
