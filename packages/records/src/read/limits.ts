export const MAX_DOCUMENT_BYTES: number = 256 << 20;

/** How deep arrays and maps may nest in one value. */
export const MAX_DEPTH = 64;

/** OTLP spends four levels of JSON on each level of a map, and about ten on reaching an attribute. */
export const MAX_JSON_DEPTH: number = MAX_DEPTH * 4 + 16;

/** Thrown where the file and line are not known. Whoever knows them reports it. */
export class TooDeep extends Error {
  override message = `values nest more than ${MAX_DEPTH} levels deep, which is the limit`;
}

export function checkDepth(value: object, allowed: number = MAX_DEPTH): void {
  if (allowed === 0) throw new TooDeep();
  for (const item of Array.isArray(value) ? value : Object.values(value)) {
    if (typeof item === "object" && item !== null) checkDepth(item, allowed - 1);
  }
}
