import type { Conventions } from "#model";
import type { Attributes } from "#records";
import { renamings } from "#shims/core";
import { asText } from "../table/reading.js";
import type { Fields } from "./types.js";

const SERVICE_KEYS = /^(service|telemetry|deployment)\./;

export function allFields(attributes: Attributes): Fields {
  return Object.entries(attributes).map(([key, value]) => [key, asText(value) ?? "null"]);
}

/**
 * For attributes that are already stripped of known content. Text under a key that no registry declares is hidden too,
 * since another library's `db.query.text` or `input` may hold anything.
 */
export function createSafeFields(conventions: Conventions): (attributes: Attributes) => Fields {
  const declared = new Set(conventions.model.attributes.map(({ id }) => id));
  for (const { from, to, partial } of renamings(conventions).toReversed()) {
    if (declared.has(to) && !partial) declared.add(from);
  }
  return (attributes) =>
    Object.entries(attributes).map(([key, value]) => {
      const safe =
        typeof value === "number" || typeof value === "boolean" || declared.has(key) || SERVICE_KEYS.test(key);
      return [key, safe ? (asText(value) ?? "null") : null];
    });
}
