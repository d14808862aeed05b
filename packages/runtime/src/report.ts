import { diag } from "@opentelemetry/api";
import { shared } from "./shared.js";

/** For set-up mistakes. It goes to the console, since few applications listen to `diag`. */
export function warnOnce(message: string): void {
  const warned = shared("warnings", () => new Set<string>());
  if (!warned.has(message)) console.warn(`spanwright: ${message}`);
  warned.add(message);
}

/** An exception inside telemetry goes to `diag`, and never to the application. */
export function attempt<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch (error) {
    logFault(error);
  }
}

export function logFault(error: unknown): void {
  diag.error("spanwright", error);
}
