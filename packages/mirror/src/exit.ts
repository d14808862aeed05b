const tasks = new Set<() => void>();
let listening = false;
let exiting = false;

/** From then on no timer fires, so nothing may be put off. */
export const isExiting = (): boolean => exiting;

/** One listener serves every task, on runtimes that have an exit event. */
export function listenForExit(): void {
  if (listening) return;
  listening = true;
  globalThis.process?.on?.("exit", () => {
    exiting = true;
    for (const task of tasks) task();
  });
}

/** Runs a synchronous task when the process exits. Withdraw it when there is nothing left to save, to free its owner. */
export function runAtExit(task: () => void): void {
  listenForExit();
  tasks.add(task);
}

export function withdrawFromExit(task: () => void): void {
  tasks.delete(task);
}
