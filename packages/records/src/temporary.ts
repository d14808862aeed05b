import { rmSync } from "node:fs";

export const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

const paths = new Set<string>();

/** Removes a temporary file when the process ends or is interrupted. Gives the way to remove it sooner. */
export function removeOnExit(path: string): () => void {
  if (paths.size === 0) listen("on");
  paths.add(path);
  return () => remove(path);
}

function listen(change: "on" | "off"): void {
  process[change]("exit", removeAll);
  for (const signal of STOP_SIGNALS) process[change](signal, onSignal);
}

function remove(path: string): void {
  if (paths.delete(path) && paths.size === 0) listen("off");
  rmSync(path, { force: true });
}

function removeAll(): void {
  for (const path of paths) remove(path);
}

function onSignal(signal: NodeJS.Signals): void {
  // Someone else has decided what the signal means, and the process may go on.
  if (process.listenerCount(signal) > 1) return;
  removeAll();
  process.kill(process.pid, signal);
}
