// What applications and providers hand over is checked here before it becomes an attribute.

export const stringOf = (value: unknown): string | undefined =>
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
