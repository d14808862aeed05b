import type { JsonSchema } from "./definitions.js";

/** `format` only annotates in 2020-12, and the other two would start a document of their own. */
const DROPPED_KEYWORDS = new Set(["$id", "$schema", "format"]);

/**
 * An attribute's `json_schema` as it reads at `pointer` in another document.
 * A reference to a remote schema is dropped, because nothing is ever fetched.
 */
export function embedSchema(schema: JsonSchema, pointer = "#"): JsonSchema {
  return JSON.parse(JSON.stringify(schema), (keyword, value: unknown) => {
    if (typeof value !== "string") return value;
    if (keyword === "$ref") return value.startsWith("#") ? pointer + value.slice(1) : undefined;
    return DROPPED_KEYWORDS.has(keyword) ? undefined : value;
  });
}
