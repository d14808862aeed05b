import { rmSync } from "node:fs";

export const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** Removes a temporary path when the process ends or is interrupted. Gives the way to remove it sooner. */
export function removeOnExit(path: string): () => void {
  const remove = () => {
    process.off("exit", remove);
    for (const signal of STOP_SIGNALS) process.off(signal, onSignal);
    rmSync(path, { recursive: true, force: true });
  };
  const onSignal = (signal: NodeJS.Signals) => {
    // Someone else has decided what the signal means, and the process may go on.
    if (process.listeners(signal).some((listener) => !ours.has(listener))) return;
    remove();
    process.kill(process.pid, signal);
  };
  ours.add(onSignal);
  process.on("exit", remove);
  for (const signal of STOP_SIGNALS) process.on(signal, onSignal);
  return remove;
}

const ours = new WeakSet<object>();
