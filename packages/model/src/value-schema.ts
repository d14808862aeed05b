import type { JsonSchema } from "./definitions.js";
import type { Change, Conventions } from "./history.js";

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

/** Each distinct `json_schema` that an attribute or an event has in any version or dialect. */
export function valueSchemas({ model, registries }: Conventions): JsonSchema[] {
  const changes = registries.flatMap(({ versions, dialects }) =>
    [...versions, ...dialects].flatMap((step) => step.changes),
  );
  const schemas = [
    ...[...model.attributes, ...model.events].map(({ jsonSchema }) => jsonSchema),
    ...changes.map(earlierSchema),
  ];
  return [...new Map(schemas.flatMap((schema) => (schema ? [[JSON.stringify(schema), schema]] : []))).values()];
}

function earlierSchema(change: Change): JsonSchema | null | undefined {
  if (change.op === "edit" && change.field === "jsonSchema") return change.from as JsonSchema | null;
  return change.op === "remove" && "jsonSchema" in change.definition ? change.definition.jsonSchema : undefined;
}
