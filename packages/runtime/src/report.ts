import { diag } from "@opentelemetry/api";

const warned = new Set<string>();

/** For set-up mistakes. It goes to the console, since few applications listen to `diag`. */
export function warnOnce(message: string): void {
  if (warned.has(message)) return;
  warned.add(message);
  console.warn(`spanwright: ${message}`);
}

/** Where an exception inside telemetry ends up, instead of in the application. */
export function report(error: unknown): void {
  diag.error("spanwright", error);
}
