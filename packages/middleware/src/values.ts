// What applications and providers hand over is checked here before it becomes an attribute.
import { diag } from "@opentelemetry/api";

export const textOf = (value: unknown): string | undefined =>
  typeof value === "string" && value !== "" ? value : undefined;

export const numberOf = (value: unknown): number | undefined =>
  Number.isFinite(value) ? (value as number) : undefined;

export const integerOf = (value: unknown): number | undefined =>
  Number.isSafeInteger(value) ? (value as number) : undefined;

export const countOf = (value: unknown): number | undefined =>
  Number.isSafeInteger(value) && (value as number) >= 0 ? (value as number) : undefined;

/** A total of which some parts may be unknown. It is unknown only if all are. */
export function sumOf(...parts: unknown[]): number | undefined {
  let sum: number | undefined;
  for (const part of parts) if (countOf(part) !== undefined) sum = (sum ?? 0) + (part as number);
  return sum;
}

/** Runs a step that reads the application's values, whose failure must not reach the application. */
export function attempt<T>(step: () => T): T | undefined {
  try {
    return step();
  } catch (error) {
    diag.warn("spanwright: part of a span could not be recorded", error);
    return undefined;
  }
}
